import { useEffect, useState } from 'react';
import { notificationsAreOn, setNotifications } from '../../shared/notifications';
import { Button } from '../ui/Button';
import { Field } from '../ui/Form';

export function Notifications() {
  const [on, setOn] = useState<boolean>();
  useEffect(() => void notificationsAreOn().then(setOn), []);
  if (on === undefined) return null;
  return (
    <>
      <Field
        label="notify"
        name="notify"
        type="checkbox"
        help="notifyHelp"
        defaultChecked={on}
        onChange={({ target }) => setNotifications(target.checked)}
      />
      <Button label="shortcuts" onClick={() => chrome.tabs.create({ url: 'chrome://extensions/shortcuts' })} />
    </>
  );
}
