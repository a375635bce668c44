// Frames of another origin than the page's.

/** Providers of challenges name them so, in the address or the title of their frames. */
const CHALLENGE = /captcha|challenge|turnstile/i;

export function isEmbedded(): boolean {
  return [...location.ancestorOrigins].some((ancestor) => ancestor !== origin);
}

/** Whether the page has passed this right on to the frame, with `allow`. */
export function allows(feature: string): boolean {
  const { featurePolicy }: Document & { featurePolicy?: { allowsFeature(name: string): boolean } } = document;
  return featurePolicy?.allowsFeature(feature) === true;
}

/** Such frames look for scripts that have been tampered with, and fail the user when they find one. */
export function isChallengeOrPayment(): boolean {
  if (CHALLENGE.test(`${location.host}${location.pathname} ${document.title}`)) return true;
  return allows('payment') || document.querySelector('[autocomplete*="cc-" i]') !== null;
}
