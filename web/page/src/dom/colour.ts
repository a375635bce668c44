// Computed colours as numbers.

type Channels = [red: number, green: number, blue: number, alpha: number];

const MOST_KEPT = 5000;
const parsed = new Map<string, Channels | undefined>();

/** Undefined for what is no plain colour, such as a gradient that fills a drawing. */
export function channelsOf(colour: string): Channels | undefined {
  const known = parsed.get(colour);
  if (known) return known;
  if (parsed.size > MOST_KEPT) parsed.clear();
  const channels = parse(colour);
  parsed.set(colour, channels);
  return channels;
}

function parse(colour: string): Channels | undefined {
  if (colour === 'none') return [0, 0, 0, 0];
  if (colour.startsWith('rgb')) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
    return [red, green, blue, alpha];
  }
  const pixel = /^(ok)?l(ab|ch)\(|^color\(/.test(colour) && new OffscreenCanvas(1, 1).getContext('2d');
  if (!pixel) return undefined;
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

export function alphaOf(colour: string): number {
  return channelsOf(colour)?.[3] ?? 1;
}

export function isClear(colour: string): boolean {
  return alphaOf(colour) < 0.05;
}

/** How far `ink` stands out from `paper`, from 0 to 255. An unknown colour stands out fully. */
export function contrast(ink: string, paper: string): number {
  const over = channelsOf(ink);
  const under = channelsOf(paper);
  if (!over || !under || under[3] < 1) return 255 * alphaOf(ink);
  return Math.max(Math.abs(over[0] - under[0]), Math.abs(over[1] - under[1]), Math.abs(over[2] - under[2])) * over[3];
}

/** How far it is from grey, from 0 to 255. */
export function vividness(colour: string): number {
  const [red, green, blue, alpha] = channelsOf(colour) ?? [0, 0, 0, 0];
  return (Math.max(red, green, blue) - Math.min(red, green, blue)) * alpha;
}
