// Whether a text says some words. The engine has the same rule for checks, and both are held to one list of cases.

const DENIAL = /(\b(not|never|cannot|nothing|unable to|failed to)|n't) $/;
const DENIED_SUBJECT = /\b(no|none|nothing)( [a-z]+){0,3} (is|are|was|were|has|have) $/;
/** These may stand between a denial and what it denies, as in "not yet been paid". */
const FILLERS = /( (yet|be|been|being|fully|successfully)){1,3} $/;
const CHINESE_DENIAL = /(不要|不能|未能|没有|无法|不|未|没)$/;
/** Only of a target: the button that takes an action back is not the one for the action. */
const REVERSAL = /\b(undo|stop|cancel) $|取消$/;
/** As much of the text on either side as can matter. */
const CONTEXT = 80;

/** "Save draft" says "save". "Unsave" and "Saved" do not, and neither does "Don't save". Both texts are folded. */
export function saysWords(text: string, words: string): boolean {
  for (let at = text.indexOf(words); at >= 0 && at < text.length; at = text.indexOf(words, at + 1)) {
    const end = at + words.length;
    const [before, after] = [text.slice(Math.max(at - CONTEXT, 0), at), text.slice(end, end + CONTEXT)];
    const isCut = joins(before, words) || joins(words, after) || cutsANumber(before, words, after);
    if (!isCut && !denies(before, words) && !REVERSAL.test(before)) return true;
  }
  return false;
}

/** "Invoice No A12" is a number. */
function denies(before: string, words: string): boolean {
  const head = before.replace(FILLERS, ' ');
  return (
    DENIAL.test(head) ||
    DENIED_SUBJECT.test(head) ||
    CHINESE_DENIAL.test(before) ||
    (/\bno $/.test(before) && !/^\S*\d/.test(words))
  );
}

/** Scripts without case, such as Chinese, may put no space between words. */
function joins(left: string, right: string): boolean {
  return /^(\p{Ll}\p{Ll}|\d\d)$/u.test(left.slice(-1) + right.charAt(0));
}

/** 12 is not 12,500, 0.12 or -12. It is 12.00, and the end of 10-12. */
function cutsANumber(before: string, words: string, after: string): boolean {
  const hasHead = /^[$€£¥]*\d/.test(words) && /((?<![\p{L}\p{N}])[-−]|\d[.,])$/u.test(before);
  return hasHead || (/\d$/.test(words) && /^[.,](?!00?(?!\d))\d/.test(after));
}
