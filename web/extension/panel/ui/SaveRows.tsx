import { Download } from 'lucide-react';
import { call } from '../state/daemon';
import { fromBase64, saveAs } from '../state/files';
import { useAction } from '../state/queries';
import { Button } from './Button';
import type { Rows } from './DataTable';
import { Problem } from './Problem';

/** `name` has no ending. */
export function SaveRows({ name, read }: { name: string; read(): Promise<Rows> }) {
  const { run, pending, error } = useAction();
  const save = (ending: string) => async () => {
    const file = `${name}.${ending}`;
    const { base64 } = await call('chat.write_sheet', { name: file, ...(await read()) });
    saveAs(file, await fromBase64(base64));
  };
  return (
    <>
      <div className="row wrapping">
        <Button icon={Download} label="saveAsExcel" busy={pending} onClick={() => run(save('xlsx'))} />
        <Button icon={Download} label="saveAsCsv" busy={pending} onClick={() => run(save('csv'))} />
      </div>
      <Problem error={error} />
    </>
  );
}
