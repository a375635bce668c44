// The engine checks each page that a tab asks for, but only through the debugger, and a page can make Chrome take that
// off at any moment. These rules hold without it. They turn a page out of scope to an address that leads nowhere.
import type { SiteLimits, SitePattern } from '../../protocol/relay';
import { Queues } from './async';
import { run, saveRun } from './store';

type Rule = Omit<chrome.declarativeNetRequest.Rule, 'id'>;
type Condition = chrome.declarativeNetRequest.RuleCondition;

const ANY_SITE = '^https?:';

const turns = new Queues<'rules'>();
/** The rules as they were last set. */
let inForce: string | undefined;

function rulesFor(limits: SiteLimits, tabIds: number[], atWork: number[]): Rule[] {
  const documents: Condition = { tabIds, resourceTypes: ['main_frame', 'sub_frame'] };
  const pages: Condition = { tabIds: atWork, resourceTypes: ['main_frame'] };
  // The browser takes a thousand patterns, and a pasted list may name more sites. Most of those share one.
  const on = (sites: SitePattern[]): Condition[] =>
    [...Map.groupBy(sites, ({ regex }) => regex)].map(([regexFilter, alike]) => ({
      regexFilter,
      requestDomains: alike.map(({ domain }) => domain),
    }));
  const refuse = (priority: number, condition: Condition): Rule => ({
    priority,
    condition,
    action: { type: 'redirect', redirect: { regexSubstitution: `${limits.dead_end}\\0` } },
  });
  const only = (priority: number, sites: SitePattern[], condition: Condition): Rule[] => [
    refuse(priority, {
      ...condition,
      regexFilter: ANY_SITE,
      excludedRequestDomains: [new URL(limits.dead_end).hostname],
    }),
    ...on(sites).map((site): Rule => ({ priority, condition: { ...condition, ...site }, action: { type: 'allow' } })),
  ];
  // At the same priority, `allow` wins.
  return [
    ...(limits.allowed ? only(1, limits.allowed, documents) : []),
    ...(limits.granted && atWork.length > 0 ? only(2, limits.granted, pages) : []),
    ...on(limits.blocked).map((site) => refuse(3, { ...documents, ...site })),
  ];
}

export function refreshRules(): Promise<void> {
  return turns.run('rules', async () => {
    const limited = [...run.held].filter(([, { limits }]) => limits);
    const rules = [...Map.groupBy(limited, ([, { limits }]) => JSON.stringify(limits)).values()].flatMap((alike) => {
      const limits = alike[0]?.[1].limits;
      const atWork = alike.filter(([, { isUserTurn }]) => !isUserTurn);
      return limits ? rulesFor(limits, ids(alike), ids(atWork)) : [];
    });
    if (JSON.stringify(rules) === inForce) return;
    await chrome.declarativeNetRequest.updateSessionRules({
      removeRuleIds: (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id),
      addRules: rules.map((rule, index) => ({ ...rule, id: index + 1 })),
    });
    inForce = JSON.stringify(rules);
  });
}

function ids(tabs: [number, unknown][]): number[] {
  return tabs.map(([tab]) => tab);
}

export async function setLimits(tab: number, limits: SiteLimits | undefined): Promise<void> {
  const held = run.held.get(tab);
  if (!held || (!held.limits && !limits)) return;
  held.limits = limits;
  await Promise.all([saveRun(), refreshRules()]);
}

/** While the tab is left to the user, they may go to sites that the agent has not been granted. */
export async function setUserTurn(tab: number, isUserTurn: boolean): Promise<void> {
  const held = run.held.get(tab);
  if (!held || (held.isUserTurn ?? false) === isUserTurn) return;
  held.isUserTurn = isUserTurn;
  await Promise.all([saveRun(), refreshRules()]);
}
