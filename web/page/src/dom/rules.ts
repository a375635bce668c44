// Finds the elements that some kind of style rule may apply to. Asking every element for its pseudo-elements' styles
// would double the time of a view.
import { untilYield } from './memo';
import { matches, shadowOf } from './tree';

const EVERY = '*';

type RuleTest = (rule: { style: CSSStyleDeclaration }, selector: string) => boolean;

export class RuleTargets {
  private readonly test: RuleTest;
  private readonly scanned = new WeakMap<CSSStyleSheet, { count: number; selectors: string[] }>();
  private readonly current: () => { selector: string; all?: Set<Element> };

  constructor(test: RuleTest, ...always: string[]) {
    this.test = test;
    this.current = untilYield(() => {
      const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
      const selectors = new Set([...always, ...sheets.flatMap((sheet) => this.inSheet(sheet))]);
      return { selector: selectors.has(EVERY) ? EVERY : [...selectors].join() };
    });
  }

  /** Makes `mayInclude` faster, ahead of asking it about a whole document. */
  prepare(): void {
    const current = this.current();
    if (current.selector !== EVERY)
      current.all ??= new Set(current.selector ? document.querySelectorAll(current.selector) : []);
  }

  /** The sheets of shadow trees are not searched, so all their elements may. */
  mayInclude(element: Element, inShadow = Node.prototype.getRootNode.call(element) !== document): boolean {
    const { selector, all } = this.current();
    if (selector === EVERY || inShadow || shadowOf(element)) return true;
    return all ? all.has(element) : selector !== '' && matches(element, selector);
  }

  private inSheet(sheet: CSSStyleSheet): string[] {
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      // It is of another origin.
      return [EVERY];
    }
    let known = this.scanned.get(sheet);
    if (known?.count !== rules.length) {
      known = { count: rules.length, selectors: [] };
      this.collect(rules, '', known.selectors);
      this.scanned.set(sheet, known);
    }
    return [...known.selectors, ...importsOf(rules).flatMap((imported) => this.inSheet(imported))];
  }

  private collect(rules: CSSRuleList, outer: string, found: string[]): void {
    for (let index = 0; index < rules.length; index++) {
      const rule = rules[index];
      if (!rule || rule instanceof CSSKeyframesRule) continue;
      const selector = rule instanceof CSSStyleRule ? unnested(rule.selectorText, outer) : outer;
      if (selector && hasStyle(rule) && this.test(rule, selector)) found.push(ownerSelector(selector));
      if (hasRules(rule)) this.collect(rule.cssRules, selector, found);
    }
  }
}

function hasStyle(rule: CSSRule): rule is CSSRule & { style: CSSStyleDeclaration } {
  return 'style' in rule;
}

function hasRules(rule: CSSRule): rule is CSSRule & { cssRules: CSSRuleList } {
  return 'cssRules' in rule;
}

/** Only layer statements can come before an import. */
function importsOf(rules: CSSRuleList): CSSStyleSheet[] {
  const sheets = [];
  for (const rule of rules) {
    if (rule instanceof CSSImportRule) sheets.push(rule.styleSheet);
    else if (!(rule instanceof CSSLayerStatementRule)) break;
  }
  return sheets.filter((sheet) => sheet !== null);
}

function unnested(selector: string, outer: string): string {
  return outer ? selector.replace(/(?<!\\)&/g, () => `:is(${outer})`) : selector;
}

/** The selector of the elements whose pseudo-elements this one selects. */
function ownerSelector(selector: string): string {
  const owners = selector.replace(/(?<=^|[\s,(])::(before|after)/g, EVERY).replace(/::(before|after)/g, '');
  try {
    matches(document.documentElement, owners);
  } catch {
    return EVERY;
  }
  return /:scope|(?<!\\)&/.test(owners) ? EVERY : owners;
}
