// What a finished request offers: to become a skill, or to repair the one that it replayed.
import { Zap } from 'lucide-react';
import { useState } from 'react';
import { text } from '../../shared/text';
import { change, useAction, useQuery } from '../state/queries';
import { Button } from '../ui/Button';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { Notes } from './Notes';
import { SaveSteps } from './SaveSteps';
import { StepList } from './StepList';

export function SaveAsSkill({ id, request }: { id: string; request: number }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button className="quiet" icon={Zap} label="saveAsSkill" onClick={() => setOpen(true)} />
      {open && (
        <Sheet title={text('saveAsSkill')} onClose={close}>
          <SaveSteps source={{ chat: id }} request={request} onSaved={close} />
        </Sheet>
      )}
    </>
  );
}

export function RepairOffer({ id }: { id: string }) {
  const [{ data, error }, action] = [useQuery('replay.proposal', { id }), useAction()];
  if (!data) return <Problem error={error} />;
  const { skill, from, removed, added, notes, accepted } = data;
  if (accepted) return <p className="muted small">{text('repairSaved', skill)}</p>;
  return (
    <section className="card repair">
      <h2>{text('repairTitle', skill)}</h2>
      <p className="muted small">{text('repairOld')}</p>
      <StepList steps={removed} start={from} className="removed" />
      <p className="muted small">{text('repairNew')}</p>
      <StepList steps={added} start={from} />
      <Notes notes={notes} />
      <Problem error={action.error} />
      <div className="actions">
        <Button
          label="repairAccept"
          className="primary"
          busy={action.pending}
          onClick={() => action.run(() => change('replay.accept', { id }))}
        />
      </div>
    </section>
  );
}
