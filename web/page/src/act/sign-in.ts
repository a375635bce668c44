// Which field takes the user's name in a sign-in form.
import { eachChild, isElement, lineage } from '../dom/tree';
import { isRendered } from '../dom/visibility';
import { isNativeText } from '../fields';

/** It says that it takes a user name, or it comes just before the one password of a form that takes no longer text. */
export function isSignInName(field: HTMLInputElement): boolean {
  if (field.type === 'search') return false;
  if (/\busername\b/.test(field.autocomplete)) return true;
  for (const group of lineage(field)) {
    const fields = textFieldsIn(group);
    const passwords = fields.filter(isPassword);
    // With no form element, the form is the least that holds a password too.
    if (!(group instanceof HTMLFormElement) && (field.form || passwords.length === 0)) continue;
    const [password] = passwords;
    return (
      passwords.length === 1 &&
      password?.form === field.form &&
      !/\bnew-password\b/.test(password.autocomplete) &&
      fields[fields.indexOf(field) + 1] === password &&
      fields.every((other) => other instanceof HTMLInputElement)
    );
  }
  return false;
}

function isPassword(field: Element): field is HTMLInputElement {
  return field instanceof HTMLInputElement && (field.type === 'password' || /-password\b/.test(field.autocomplete));
}

/** In the order in which they are drawn, through shadow roots. */
function textFieldsIn(group: Element, found: Element[] = []): Element[] {
  eachChild(group, (child) => {
    if (!isElement(child)) return;
    if (!takesText(child)) textFieldsIn(child, found);
    else if (isRendered(child)) found.push(child);
  });
  return found;
}

function takesText(element: Element): boolean {
  return isNativeText(element) || (element instanceof HTMLElement && element.isContentEditable === true);
}
