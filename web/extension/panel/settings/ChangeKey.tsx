import { text } from '../../shared/text';
import { overlay } from '../state/overlay';
import { change, useQuery } from '../state/queries';
import { notice } from '../state/view';
import { Field, Form, type Values } from '../ui/Form';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { ProviderForm } from './ProviderForm';

export function changeKey(provider?: string | null): void {
  overlay.set(<ChangeKey id={provider} onClose={() => overlay.set(null)} />);
}

/** The old key stays unless the provider accepts the new one. */
function ChangeKey({ id, onClose }: { id?: string | null; onClose(): void }) {
  const { data, error } = useQuery('provider.list', {});
  const saved = data?.providers.find((provider) => provider.id === id);
  const done = () => {
    notice.set(text('keyWorks'));
    onClose();
  };
  const save = (value: Values) => change('provider.add', { id: id ?? '', key: value('key'), verify: true }).then(done);
  if (!data && !error) return null;
  return (
    <Sheet title={saved ? text('newKeyFor', saved.id) : text('addProvider')} onClose={onClose}>
      <Problem error={error} />
      {saved ? (
        <Form draft={`key:${id}`} submit="testAndSave" onSubmit={save}>
          <Field label="apiKey" name="key" type="password" required data-autofocus help="apiKeyHelp" />
        </Form>
      ) : (
        <ProviderForm firstKind={id} onSaved={done} />
      )}
    </Sheet>
  );
}
