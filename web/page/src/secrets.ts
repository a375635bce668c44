// Which fields hold passwords, card numbers and one-time codes.
import { selectBehind } from './act/backing-select';
import { nameOf } from './aria/name';
import { eachUntilYield } from './dom/memo';

export const MASK = '••••';
const AUTOCOMPLETE = /\b(current-password|one-time-code|cc-number|cc-csc)\b/;
const LABEL = new RegExp(
  [
    '\\b(pass(word|wd|code|phrase|wort)|pwd|pin|[th]?otp|2fa|mfa|cv[vc]2?|csc)\\b(?! (hint|code area|title|name|label|location|description))',
    '\\b(cc|card) ?(num(ber)?|no)\\b|\\b(credit|debit) card$|^card$|kartennummer|numéro de carte|número de (la )?tarjeta',
    '\\b(one time|verification|security|authenticat\\w+|recovery|sms|\\d digit) code\\b|\\bcode (we|that we|sent)\\b',
    'mot de passe|contraseña|密码|密碼|验证码|驗證碼|卡号|パスワード|비밀번호',
  ].join('|'),
  'i',
);
const SEARCHES =
  '[role=searchbox], [list], [aria-haspopup], [aria-autocomplete=list], [aria-autocomplete=both], [inputmode=search], [enterkeyhint=search]';
const NOT_TYPED = new Set(['checkbox', 'radio', 'button', 'submit', 'reset', 'image', 'file', 'range', 'color']);

// Once sensitive, always sensitive: "show password" only changes the type.
const sensitive = new WeakSet<Element>();

export function rememberSensitive(element: Element): void {
  sensitive.add(element);
}

export function isSensitive(element: Element): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement) || NOT_TYPED.has(element.type)) return false;
  if (!sensitive.has(element) && (element.type === 'password' || looksSensitive(element))) sensitive.add(element);
  return sensitive.has(element);
}

const looksSensitive = eachUntilYield((input: HTMLInputElement): boolean => {
  const autocomplete = input.getAttribute('autocomplete') ?? '';
  if (AUTOCOMPLETE.test(autocomplete)) return true;
  // Pages also say "new-password" of other fields, to keep the browser's suggestions away.
  if (/\bnew-password\b/.test(autocomplete) && !isOfAnotherKind(input)) return true;
  const clues = [nameOf(input, 'textbox'), input.name, input.id];
  // A code entered one box a digit is named by its group.
  const group = input.maxLength === 1 && input.closest('fieldset, [role=group]');
  if (group) clues.push(nameOf(group, 'group'));
  if (input.maxLength === 1 && /\bdigit\b/i.test(clues[0] ?? '')) return true;
  const spaced = (clue: string) => clue.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]+/g, ' ');
  if (clues.some((clue) => LABEL.test(spaced(clue)))) return true;
  return /^(disc|circle|square)$/.test(getComputedStyle(input).getPropertyValue('-webkit-text-security'));
});

/** It says that it is a search box, a list's filter or an address, which no password's field does. */
function isOfAnotherKind(input: HTMLInputElement): boolean {
  if (input.type !== 'text' || input.matches(SEARCHES) || input.closest('search, [role=search], [role=combobox]'))
    return true;
  if (selectBehind(input)) return true;
  return /search|filter/i.test(`${nameOf(input, 'textbox')} ${input.placeholder} ${input.name}`);
}

export function maskedCopy(element: Element): Element {
  const inputs = (root: Element) => [root, ...root.querySelectorAll('input')];
  // A document with no window runs no custom element's code and loads no image.
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  const copies = inputs(copy);
  inputs(element).forEach((input, index) => {
    if (isSensitive(input) && input.hasAttribute('value')) copies[index]?.setAttribute('value', MASK);
  });
  return copy;
}
