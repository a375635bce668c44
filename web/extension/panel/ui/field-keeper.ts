// Copies what is entered in a form to its draft, and puts it back when the form is drawn again.
import { allTypedIn, forgetTyped, type Typed, typedIn } from '../state/typed';

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
type Value = string | boolean;

const isBox = (field: Field): field is HTMLInputElement => field.type === 'checkbox';
const read = (field: Field): Value => (isBox(field) ? field.checked : field.value);

export class FieldKeeper {
  readonly #form: HTMLFormElement;
  readonly #name: string;
  readonly #isPrivate: boolean;
  #saved = new WeakMap<Field, Value>();
  #restored = new WeakSet<Field>();
  #isWriting = false;

  constructor(form: HTMLFormElement, name: string, isPrivate: boolean) {
    this.#form = form;
    this.#name = name;
    this.#isPrivate = isPrivate;
  }

  /** Answers with the function that stops it. */
  start(): () => void {
    const abort = new AbortController();
    // Heard last, when the form has drawn whatever else follows from the input.
    const record = ({ target }: Event) => target instanceof Node && this.#form.contains(target) && this.#record();
    addEventListener('input', record, abort);
    addEventListener('change', record, abort);
    // Fields and options may appear later, as choices are restored or answers arrive.
    const observer = new MutationObserver(() => this.#restore());
    observer.observe(this.#form, { subtree: true, childList: true });
    const unsubscribe = typedIn(this.#name).stored.subscribe(() => {
      if (this.#isWriting) return;
      this.#restored = new WeakSet();
      this.#restore();
    });
    queueMicrotask(() => abort.signal.aborted || this.#restore());
    return () => {
      abort.abort();
      observer.disconnect();
      unsubscribe();
    };
  }

  /** What the fields hold now has been saved. */
  accept(): void {
    this.#saved = new WeakMap();
    forgetTyped(this.#name);
    this.#restore();
  }

  discard(): void {
    forgetTyped(this.#name);
    for (const field of this.#fields()) this.#write(field, this.#saved.get(field));
  }

  #fields(): Field[] {
    const fields = [...this.#form.querySelectorAll<Field>(':is(input, textarea, select)[name]:not([type=file])')];
    for (const field of fields) if (!this.#saved.has(field)) this.#saved.set(field, read(field));
    return fields;
  }

  #record(): void {
    if (this.#isWriting) return;
    const { stored, inMemory } = typedIn(this.#name);
    const plain: Typed = { ...stored.get() };
    const secret: Typed = { ...inMemory.get() };
    for (const field of this.#fields()) {
      const typed = this.#isPrivate || field.type === 'password' ? secret : plain;
      if (read(field) === this.#saved.get(field)) delete typed[field.name];
      else typed[field.name] = read(field);
      this.#restored.add(field);
    }
    this.#isWriting = true;
    stored.set(plain);
    inMemory.set(secret);
    this.#isWriting = false;
  }

  #restore(): void {
    const typed = allTypedIn(this.#name);
    for (const field of this.#fields()) {
      if (!this.#restored.has(field) && this.#write(field, typed[field.name])) this.#restored.add(field);
    }
  }

  /** As the user would, so that a component which follows the field hears of it. False if it cannot take that yet. */
  #write(field: Field, value: unknown): boolean {
    if (value === undefined || value === read(field)) return true;
    if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value))
      return false;
    this.#isWriting = true;
    if (isBox(field)) field.click();
    else {
      // React ignores a value that is set through the element's own property.
      Reflect.set(Object.getPrototypeOf(field), 'value', value, field);
      field.dispatchEvent(new Event('change', { bubbles: true }));
    }
    this.#isWriting = false;
    return true;
  }
}
