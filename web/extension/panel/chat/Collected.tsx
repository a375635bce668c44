import { useState } from 'react';
import type { CollectedRows } from '../../../protocol/chat';
import { text } from '../../shared/text';
import { readKept } from '../state/files';
import { useAnswer } from '../state/queries';
import { Button } from '../ui/Button';
import { DataTable, type Rows } from '../ui/DataTable';
import { Disclosure } from '../ui/Disclosure';
import { count } from '../ui/format';
import { Original, Problem } from '../ui/Problem';
import { SaveRows } from '../ui/SaveRows';
import { Sheet } from '../ui/Sheet';

const ROWS_IN_CARD = 5;
export const ROWS_IN_SHEET = 300;

/** Rows as they came from the page, without passing through the model. */
export function Collected({ id, rows, open }: { id: string; rows: CollectedRows; open: boolean }) {
  const summary = (
    <span>
      {rows.count === 1 ? text('oneRow') : text('rowCount', count(rows.count))}
      <span className={rows.complete ? 'good' : 'warn'}>
        {' '}
        · {text(rows.complete ? 'rowsComplete' : 'rowsIncomplete')}
      </span>
    </span>
  );
  return (
    <Disclosure className="verdict collected" summary={summary} open={open}>
      <div className="stack tight">
        {rows.reason && (
          <Original>
            <p className="small sentence">{rows.reason}</p>
          </Original>
        )}
        {rows.table ? (
          <KeptRows id={id} digest={rows.table.digest} />
        ) : (
          <p className="muted small">{text('fileNotKept')}</p>
        )}
      </div>
    </Disclosure>
  );
}

function KeptRows({ id, digest }: { id: string; digest: string }) {
  const { data, error } = useAnswer(
    digest,
    async (): Promise<Rows> => JSON.parse(await (await readKept(id, digest)).text()),
  );
  const [isOpen, setOpen] = useState(false);
  if (!data) return <Problem error={error} />;
  return (
    <>
      <DataTable table={data} most={ROWS_IN_CARD} />
      {data.rows.length > ROWS_IN_CARD && <Button className="quiet" label="showMore" onClick={() => setOpen(true)} />}
      <SaveRows name={text('rowsFileName')} read={async () => data} />
      {isOpen && (
        <Sheet title={text('rowCount', count(data.rows.length))} onClose={() => setOpen(false)}>
          <DataTable table={data} most={ROWS_IN_SHEET} />
        </Sheet>
      )}
    </>
  );
}
