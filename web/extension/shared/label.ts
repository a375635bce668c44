export const MAX_LABEL_LENGTH = 40;

/** The daemon has the same rule. `--browser` gives the refused words and addresses other meanings. */
export function isValidLabel(label: string): boolean {
  const reserved = /^(launch|user)$|^-|:\/\/|\p{Cc}/iu;
  return label !== '' && label === label.trim() && [...label].length <= MAX_LABEL_LENGTH && !reserved.test(label);
}
