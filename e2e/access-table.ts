/**
 * Who is let in to every page, endpoint and server action. Everyone else must be refused.
 *
 * A row is `row(what, who, input?)`. After a comma, `what` may tell two rows for one thing apart.
 * An action takes the input as it is. Otherwise `id` fills the path, `body` is sent, and `query` asked.
 *   .showing(text)  A caller is in only if the reply holds this. Every page needs it.
 *   .listing(text)  The same, where others may get a reply that leaves the thing out.
 */
import { pauseAll } from "@/lib/agents/pause-all";
import { passwordLink } from "@/lib/people/links";
import { operator } from "@/lib/platform/audit";
import { runtime } from "@/lib/platform/runtime";
import { accessToken, cibaPoll, cibaRequest } from "./access-ciba";
import { earnedSuggestion, theRung } from "./access-ladder";
import { newPasskey, passkeyOf, withFreshSignIns } from "./access-passkeys";
import { planted, type World } from "./access-world";
import { password, unique } from "./fixtures";

/** `reviewer`, `owner` and `agent` are those of the proposals, rules and types that rows use. */
export type Caller = keyof World["people"] | keyof World["keys"] | "signedOut";

const admin: Caller[] = ["admin"];
const agent: Caller[] = ["agent"];
const reviewer: Caller[] = ["reviewer"];
const owner: Caller[] = ["owner"];
const ownerOrAdmin: Caller[] = ["owner", "admin"];
const overseers: Caller[] = [...ownerOrAdmin, "auditor"];
const anyOverseer: Caller[] = [...overseers, "otherOwner"];
const readers: Caller[] = ["reviewer", "owner", "auditor"];
const signedIn: Caller[] = [...anyOverseer, "reviewer", "otherReviewer"];
const liveKeys: Caller[] = ["agent", "otherAgent"];
export const sessionless: Caller[] = ["signedOut", "disabled", "revokedKey", ...liveKeys];
export const everyone: Caller[] = [...signedIn, ...sessionless];
/** Whatever a row says, a proposal's content reaches nobody else. */
export const entitled: Caller[] = [...readers, "agent"];

export interface Row {
  what: string;
  who: Caller[];
  input?: object | ((world: World) => unknown);
  shows?: string;
  lists?: boolean;
}

function row(what: string, who: Caller[], input?: Row["input"]) {
  const plain: Row = { what, who, input };
  return {
    ...plain,
    showing: (shows: string): Row => ({ ...plain, shows }),
    listing: (shows: string): Row => ({ ...plain, shows, lists: true }),
  };
}

const { headline, detail, restricted } = planted;
const [theAgent, theRule, theRoute] = [
  { name: "the-agent" },
  { name: "the-rule" },
  { name: "the-route" },
];
const aHold = { subject: { about: "person", id: "nobody" }, reason: "A dispute" };
const fresh = (draft: object) => ({ draft, basedOn: 0 });
const newLink = async (w: World) => {
  const person = await w.newPerson({ password });
  const link = new URL(await passwordLink(operator, person.email));
  return { ...person, token: link.searchParams.get("token") };
};

// prettier-ignore
export const table: Row[] = [
  // Open to all
  row("GET /healthz", everyone),
  row("GET /readyz", everyone),
  row("GET /metrics, with no token set", []),
  row("GET /.well-known/jwks.json", everyone),
  row("POST /tokens/use", everyone, async (w) => ({ body: { token: await accessToken(w) } })).showing('"first":true'),
  row("GET /api/v1/openapi.json", everyone),
  row("GET /countersign-sdk.tgz", everyone),
  row("GET /icon.svg", everyone),

  // Signing in
  row("GET /sign-in", sessionless).showing('type="password"'),
  row("GET /welcome", everyone, async (w) => ({ query: await newLink(w) })).showing("Set your password"),
  row("signInAction, as the owner", [...sessionless, "owner"], (w) => ({ email: w.people.owner.email, password })),
  row("demoSignInAction, outside the demo", [], (w) => w.newPerson()),
  row("welcomeAction", everyone, newLink),
  row("signOutAction", everyone),

  // The agents' API
  row("POST /api/v1/proposals", liveKeys, { body: { action: { type: "note.add", params: {} } } }),
  row("GET /api/v1/proposals/:id", agent, (w) => w.pending()).showing(headline),
  row("POST /api/v1/proposals/:id/redeem", agent, (w) => w.approved().then(({ id, action }) => ({ id, body: { action, attempt: id } }))),
  row("POST /api/v1/proposals/:id/withdraw", agent, (w) => w.pending()),
  row("POST /api/v1/executions/:id/measures", agent, (w) => w.executing({ body: { cost: 1 } })),
  row("POST /api/v1/proposals/:id/state", agent, (w) => w.pending({ body: { state: 1 } })),
  row("POST /api/v1/executions/:id/outcome", agent, (w) => w.executing({ body: { status: "succeeded" } })),
  row("POST /api/v1/executions/:id/renew", agent, (w) => w.executing()),
  row("POST /api/v1/executions/:id/resend", agent, (w) => w.unknown({ body: { keptSeconds: 3600 } })),
  row("POST /api/v1/runs/:id/end", agent, (w) => w.pending().then(({ run }) => ({ id: run.id }))).listing('"withdrawn":1'),
  row("POST /api/v1/presets", liveKeys, { body: { name: "empty" } }),

  // OpenID CIBA
  row("GET /.well-known/openid-configuration", everyone),
  row("POST /oauth/backchannel", agent, () => ({ form: cibaRequest() })).showing("auth_req_id"),
  row("POST /oauth/token", agent, async (w) => ({ form: await cibaPoll(w) })).showing("access_token"),

  // Reviewing
  row("GET /", signedIn).showing("Sign out"),
  row("GET /inbox", ["reviewer", "owner", "otherReviewer", "otherOwner"]).showing("<h1"),
  row("GET /inbox/rows", reviewer, (w) => w.pending()).listing(headline),
  row("GET /inbox/events", signedIn).showing("data: changed"),
  row("GET /proposals/[id]", readers, (w) => w.pending()).showing(detail),
  // The word is in both leads: that for figures, and that for an admin's routes.
  row("GET /insights", signedIn).showing("nobody"),
  row("GET /history", readers).listing(headline),
  row("GET /history/changes", ["auditor", "admin"]).showing("By or about"),
  row("GET /history/access", ["auditor", "admin"]).showing("Who can change all this"),
  row("GET /history/access/json", ["auditor", "admin"]).showing("guardOnly"),
  row("GET /history/export", readers, { query: { format: "jsonl" } }).listing(headline),
  row("GET /history/proof", ["auditor", "admin"]).showing("Latest checkpoint"),
  row("GET /history/proof/checkpoint", ["auditor", "admin"]).showing("/log/"),
  row("verifyLogAction", ["auditor", "admin"], {}),
  row("GET /history/[id]", readers, (w) => w.pending()).showing(detail),
  row("GET /proposals/[id]/receipt", readers, (w) => w.pending()).showing("proposal.created"),
  row("GET /proposals/[id]/receipt/json", readers, (w) => w.pending()).showing("proposal.created"),
  row("decideAction, to approve", reviewer, (w) => w.pending({ kind: "approve" })),
  row("decideAction, to reject", reviewer, (w) => w.pending({ kind: "reject" })),
  row("decideAction, to revoke", ["reviewer", "owner"], (w) => w.approved({ kind: "revoke" })),
  row("rejectManyAction", reviewer, async (w) => ({ proposals: [await w.pending()] })).listing('"rejected":1'),
  row("liftBlockAction", ["reviewer", "owner"], (w) => w.rejected()),
  row("reconcileAction", owner, (w) => w.unknown({ status: "succeeded", note: "Looked" })),
  row("revealEvidenceAction", reviewer, (w) => w.pending({ evidence: 0 })).showing(restricted),
  row("revealSecretAction", reviewer, (w) => w.pending({ field: "params.token" })).showing(restricted),
  row("whyAction", readers, (w) => w.pending()),
  row("reportIncidentAction", ["reviewer", "owner"], (w) => w.executing({ severity: "minor", note: "Wrong" })),
  row("answerSpotCheckAction", ["reviewer", "owner"], (w) => w.drawn({ verdict: "fine", readSeconds: 5 })),
  row("reportRecoveryAction", ["reviewer", "owner"], (w) => w.withIncident({ recovery: "recovered" })),

  // Agents
  row("GET /agents", [...overseers, "reviewer"]).listing("agent-the-agent"),
  row("GET /agents/preset", ownerOrAdmin, async (w) => ({ query: await w.preset() })).showing("offered.type"),
  row("GET /restore", signedIn).showing("No restore awaits"),
  row("acknowledgeRestoreAction", admin, { keepPaused: false }),
  row("addAgentAction", owner, (w) => ({ name: unique("added"), owner: w.team })),
  row("setPausedAction", ownerOrAdmin, (w) => w.newAgent().then(({ name }) => ({ name, paused: true }))),
  row("setAllPausedAction", ownerOrAdmin, () => pauseAll(operator).then(() => ({ paused: false }))).listing("the-agent"),
  row("handOverAction", ownerOrAdmin, async (w) => ({ ...(await w.newAgent()), owner: w.people.owner.email })),
  row("addKeyAction", owner, { ...theAgent, scope: "both" }).showing("cs_"),
  row("replaceKeyAction", owner, (w) => w.newAgent()).showing("cs_"),
  row("revokeKeyAction", owner, (w) => w.newAgent()),
  row("answerPresetAction", ownerOrAdmin, (w) => w.preset({ actionTypes: [], rules: [] })),
  row("watchAgentAction", owner, async (w) => ({ ...theAgent, since: (await w.pending()).id, next: await w.pending() })).listing(headline),

  // Action types
  row("GET /actions", anyOverseer).showing("billing.credit</"),
  row("GET /actions/edit", anyOverseer, (w) => ({ query: { type: w.type } })).showing("params.token"),
  row("previewDraftAction", anyOverseer, (w) => ({ type: w.type })).showing('"sheet"'),
  row("saveDraftAction", ownerOrAdmin, (w) => fresh({ type: unique("new.type"), owner: w.team })),

  // Rules
  row("GET /rules", overseers).listing("the-rule"),
  row("GET /rules/view", overseers, { query: theRule }).showing("report.read"),
  row("GET /rules/edit", ownerOrAdmin, { query: theRule }).showing("2999-01-01"),
  row("GET /rules/edit, from a proposal", owner, async (w) => ({ query: { from: (await w.pending()).id } })).showing("loosenings"),
  row("GET /rules/alerts", signedIn).showing('"count"'),
  row("POST /rules/backtest", ownerOrAdmin, (w) => ({ body: fresh(w.rule()) })),
  row("adviseOnRuleAction", ownerOrAdmin, (w) => fresh(w.rule())),
  row("saveRuleAction", ownerOrAdmin, (w) => fresh(w.rule())),
  row("setRuleEnabledAction", ownerOrAdmin, { ...theRule, enabled: true }),
  row("reviewRuleAction", ownerOrAdmin, theRule),

  // The ladder
  row("GET /insights/ladder", ["owner", "auditor"]).listing("rung?agent=the-agent"),
  row("GET /insights/ladder/rung", ["owner", "auditor"], (w) => ({ query: theRung(w) })).showing("Present profile"),
  row("setThresholdsAction", owner, (w) => ({ ...theRung(w), thresholds: {} })),
  row("recordRollbackAction", owner, (w) => ({ ...theRung(w), note: "Undid it" })),
  row("acceptSuggestionAction", owner, earnedSuggestion),

  // Routes
  row("GET /settings/routes", anyOverseer).showing("no-reviewers"),
  row("GET /settings/routes/edit", admin, { query: theRoute }).showing("unanswered"),
  row("adviseOnRouteAction", admin, (w) => fresh(w.route())),
  row("saveRouteAction", admin, (w) => fresh({ ...w.route(), type: "unused" })),
  row("setRouteEnabledAction", admin, { ...theRoute, enabled: true }),
  row("reassignAction", admin, (w) => w.stuck({ route: theRoute.name, to: [w.people.reviewer.id] })),

  // Connectors
  row("GET /settings/connectors", anyOverseer, (w) => w.connector()).showing("connected.type"),
  row("GET /settings/connectors, their definitions", ["admin", "auditor"], (w) => w.connector()).listing("/connected-path"),
  row("GET /settings/connectors/edit", admin, async (w) => ({ query: await w.connector() })).showing("/connected-path"),
  row("adviseOnConnectorAction", admin, (w) => ({ draft: w.connectorSource() })),
  row("saveConnectorAction", admin, (w) => ({ source: w.connectorSource() })),
  row("tryConnectorAction", admin, (w) => w.connector({ params: "{}" })).showing("/connected-path"),
  row("removeConnectorAction", admin, (w) => w.connector()),

  // People
  row("GET /settings/retention", ["admin", "auditor"]).showing("Until erased"),
  row("previewRetentionAction", admin, { type: "unused", periods: null }),
  row("setRetentionAction", admin, { type: "unused", periods: null }),
  row("findAboutAction", admin, { about: "person", id: "nobody" }),
  row("eraseAboutAction", admin, async (w) => ({ subject: { about: "proposal", id: (await w.rejected()).id }, expected: 1 })),
  row("placeHoldAction", admin, aHold),
  row("releaseHoldAction", admin, (w) => runtime().db.hold.create({ data: { ...aHold, personId: w.people.admin.id } })),
  row("GET /settings/drill", anyOverseer).showing("Last result"),
  row("GET /settings/people", ["admin", "auditor"]).showing("elsewhere"),
  row("inviteAction", admin, () => ({ email: `${unique("new")}@example.com`, roles: ["owner"], teams: [] })),
  row("forecastAccessAction", admin, (w) => ({ ...w.people.reviewer, roles: [] })).showing("the-agent"),
  row("setAccessAction", admin, (w) => w.newPerson({ roles: ["auditor"], teams: [] })),
  row("passwordLinkAction", admin, (w) => w.newPerson()).showing("/welcome?token="),
  row("disableAction", admin, (w) => w.newPerson()),
  row("removeLostPasskeysAction", admin, (w) => w.newPerson()),
  row("enableAction", admin, (w) => w.newPerson()),

  // Single sign-on
  row("GET /settings/sign-in", admin).showing("Redirect address"),
  row("saveProviderAction", admin, (w) => w.provider()),
  row("signOnAction", everyone, (w) => w.provider()).showing("code_challenge"),
  row("GET /api/auth/callback/sso, unasked", [], (w) => w.provider().then(() => ({ query: { code: "made-up" } }))),
  row("switchPasswordsAction, on", admin, { on: true }),
  row("switchPasswordsAction, off from a password session", [], { on: false }),
  row("removeProviderAction", admin),

  // Notifications
  row("GET /settings/notifications", signedIn).showing("How you are told"),
  row("GET /settings/notifications, its channels", admin, (w) => w.channel()).listing("/hook"),
  row("chooseChannelAction", signedIn, { muted: [] }),
  row("saveChannelAction", admin, (w) => w.channel(w.receiver.settings)),
  row("testChannelAction", admin, (w) => w.channel()),
  row("retryChannelAction", admin, (w) => w.channel()),
  row("rotateSecretAction", admin, (w) => w.channel()).showing("whsec_"),
  row("switchChannelAction", admin, (w) => w.channel({ enabled: false })),
  row("removeChannelAction", admin, (w) => w.channel()),

  // One's own account
  row("GET /settings", signedIn).showing("Signed in as"),
  row("renameAction", signedIn, { name: "Renamed" }),
  row("changePasswordAction", signedIn, { present: password, password }),
  row("endSessionsAction", signedIn, {}),
  row("beginPasskeyAction", signedIn, withFreshSignIns).showing("challenge"),
  row("addPasskeyAction, with the reviewer's ticket", reviewer, (w) => newPasskey(w.people.reviewer)),
  row("renamePasskeyAction, of the reviewer's", reviewer, (w) => passkeyOf(w.people.reviewer)),
  row("removePasskeyAction, of the reviewer's", reviewer, (w) => passkeyOf(w.people.reviewer)).showing("toSign"),
];
