import { text } from '../../shared/text';
import { call } from '../state/daemon';
import { change, useQuery } from '../state/queries';
import { confirmed } from '../ui/confirm';
import { Field, Form, type Values } from '../ui/Form';
import { splitSites } from '../ui/format';
import { Problem } from '../ui/Problem';
import { Item } from './Item';

export function Secrets() {
  const { data, error } = useQuery('secret.list', {});
  const save = async (value: Values, form: HTMLFormElement) => {
    // Not trimmed: a password may end in a space.
    const secret = String(new FormData(form).get('value'));
    const old = (await call('secret.list', {})).secrets.find(({ name }) => name === value('name'));
    if (old) {
      await confirmed({
        title: text('replaceTitle', old.name),
        lines: [text('secretGoes', old.sites.join(', '))],
        yes: 'replace',
      });
    }
    await change('secret.set', {
      name: value('name'),
      sites: splitSites(value('sites')),
      value: secret,
      any_field: value('any_field') === 'on',
    });
    form.reset();
  };
  return (
    <>
      <p className="muted">{text('secretsBody')}</p>
      {data?.secrets.map(({ name, sites, any_field }) => (
        <Item
          key={name}
          name={name}
          note={sites.join(', ') + (any_field ? ` · ${text('anyField')}` : '')}
          whatGoes={() => [text('secretGoes', sites.join(', '))]}
          onRemove={() => change('secret.remove', { name })}
        />
      ))}
      <Problem error={error} />
      <Form draft="secret" submit="addSecret" onSubmit={save}>
        <Field label="nameField" name="name" required placeholder="shop-password" />
        <Field label="onlySites" name="sites" required placeholder="shop.example" />
        <Field label="secretValue" name="value" type="password" required />
        <Field label="anyField" name="any_field" type="checkbox" help="anyFieldHelp" />
      </Form>
    </>
  );
}
