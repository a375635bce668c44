// What pagers call their controls. Only for telling rows from a pager, and the user that there may be more: nothing is pressed because of its name.

export const ONWARD =
  /^(\W*((go to )?next( page| \d+)?|(load|show)( \d+)? more( \w+)?|older( \w+)?|weiter|suivant|siguiente|下一页|加载更多)\W*|[›»→>])$/iu;
export const BACK = /^\W*(go to )?prev(ious)?( page)?$/i;
