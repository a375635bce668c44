import type { Box, Scene } from '../../shared/picker';

const LONGEST_SIDE = 1200;
/** Ten of these and a message's images fit in one request. */
const LARGEST_PNG = 400_000;
const COVER = '#8a909c';

/** Crops a screenshot of the window and paints over `covers`. Answers with a `data:` address. */
export async function cropPicture(base64: string, { crop, windowWidth }: Scene, covers: Box[]): Promise<string> {
  const window = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
  const ratio = window.width / windowWidth;
  const scale = Math.min(ratio, LONGEST_SIDE / Math.max(crop.width, crop.height));
  const size = { width: Math.ceil(crop.width * scale), height: Math.ceil(crop.height * scale) };
  const canvas = Object.assign(document.createElement('canvas'), size);
  const pen = canvas.getContext('2d');
  if (!pen) throw new Error('no canvas');
  pen.setTransform(scale, 0, 0, scale, -Math.round(crop.x * scale), -Math.round(crop.y * scale));
  pen.drawImage(window, 0, 0, windowWidth, window.height / ratio);
  window.close();
  pen.fillStyle = COVER;
  for (const { x, y, width, height } of covers) pen.fillRect(x - 1, y - 1, width + 2, height + 2);
  const png = canvas.toDataURL();
  return png.length > LARGEST_PNG ? canvas.toDataURL('image/jpeg', 0.8) : png;
}
