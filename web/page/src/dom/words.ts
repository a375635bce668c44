// Whether a text says some words. The engine has the same rule for checks, and both are held to one list of cases.

const NEGATION = /(\b(not|never|no|undo|stop|cancel)|n't) $|(不|不要|取消)$/;
/** As much of the text on either side as can matter. */
const CONTEXT = 12;

/** "Save draft" says "save". "Unsave" and "Saved" do not, and as a target neither does "Don't save". Both texts are folded. */
export function saysWords(text: string, words: string): boolean {
  for (let at = text.indexOf(words); at >= 0 && at < text.length; at = text.indexOf(words, at + 1)) {
    const end = at + words.length;
    const [before, after] = [text.slice(Math.max(at - CONTEXT, 0), at), text.slice(end, end + CONTEXT)];
    const isCut = joins(before, words) || joins(words, after) || cutsANumber(before, words, after);
    if (!isCut && !NEGATION.test(before)) return true;
  }
  return false;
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
