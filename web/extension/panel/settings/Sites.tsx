import { text } from '../../shared/text';
import { change, useQuery } from '../state/queries';
import { Field, Form } from '../ui/Form';
import { when } from '../ui/format';
import { Problem } from '../ui/Problem';
import { Item } from './Item';

export function Sites() {
  const { data, error } = useQuery('site.list', {});
  if (!data) return <Problem error={error} />;
  return (
    <>
      <h3>{text('grantedSites')}</h3>
      <p className="muted small">{text(data.granted.length > 0 ? 'grantedBody' : 'noGrants')}</p>
      {data.granted.map(({ site, added_at }) => (
        <Item
          key={site}
          name={site}
          note={when(added_at)}
          whatGoes={() => [text('grantGoes')]}
          onRemove={() => change('site.revoke', { site })}
        />
      ))}
      <h3>{text('blockedSites')}</h3>
      {data.blocked.map(({ site }) => (
        <Item
          key={site}
          name={site}
          whatGoes={() => [text('blockGoes')]}
          onRemove={() => change('site.unblock', { site })}
        />
      ))}
      <Form
        draft="block"
        submit="block"
        onSubmit={(value, form) => change('site.block', { site: value('site') }).then(() => form.reset())}
      >
        <Field label="site" name="site" required placeholder="bank.example" help="blockHelp" />
      </Form>
    </>
  );
}
