// Chrome would let us debug our own panel, where an agent could press Allow for itself.

export const OUR_PAGE = 'Tabhand’s own pages are only for the user';

export function isOurPage(url = ''): boolean {
  return URL.canParse(url) && new URL(url).origin === location.origin;
}
