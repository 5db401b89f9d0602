import { randomUUID } from "node:crypto";
import { Countersign } from "../../countersign.js";
import { hasCode, messageOf } from "../../error.js";
import type { CallOptions, Tool } from "../../guard.js";
import { isObject, type JsonObject } from "../../json.js";
import { asOneCall, type Outcome } from "../../outcome.js";
import type { Proposal } from "../../protocol.js";
import { answerOf, refusal } from "./answers.js";
import { bind } from "./bind.js";
import { Execution, type Caller, type Paused } from "./execution.js";
import { typeOf } from "./names.js";
import { requireExact } from "./numbers.js";
import { offering, type Offer } from "./offers.js";
import { isReadOnly, type Server } from "./server.js";
import { withTaskNotice } from "./tasks.js";
import { log, type Message } from "./wire.js";

export interface Gate {
  /** Whether a message calls a tool, or asks after a call that became a task. */
  handles: (message: Message) => boolean;
  handle: (caller: Caller) => Promise<void>;
  offer: Offer;
}

/** Takes each tool call through `guard`. */
export function createGate(countersign: Countersign, server: Server, waitSeconds: number): Gate {
  const { upstream } = server;
  const offer = offering(countersign, server);
  const paused: Paused = new Map();
  const tasks = new Map<unknown, Promise<Outcome>>();

  async function call(caller: Caller): Promise<void> {
    const { name, params } = callIn(caller.request);
    let definition = await server.find(name);
    let readings = 0;
    const onTask = (id: string): unknown => tasks.set(id, concluded);
    const execution = new Execution(caller, { upstream, paused, onTask });

    const type = typeOf(server.name, name);
    const tool: Tool<JsonObject, unknown, JsonObject> = {
      ...bind(server.config.get(name) ?? {}, definition, server),
      async profile() {
        if (readings++ > 0) definition = await server.findAnew(name);
        return { tools: [`${name}@${server.versionOf(definition)}`] };
      },
      run: (granted) => execution.run({ name, arguments: granted }, definition?.inputSchema),
    };
    const options: CallOptions = {
      signal: caller.signal,
      waitSeconds,
      onProposed: (proposal) => announce(proposal, caller),
    };
    const concluded: Promise<Outcome> = countersign.guard(type, tool)(params, options);
    const outcome = await concluded.catch(async (error: unknown) => {
      if (!hasCode(error, "facts_unreadable")) throw error;
      // Whether a read fails tells of what it reads, so a denial must answer first.
      const probe = countersign.guard(type, { ...tool, facts: undefined });
      const key = randomUUID();
      const probed = await probe(params, { key, proposeOnly: true });
      if (probed.status === "denied") return probed;
      // A connector reads its own facts, and may be running the probe already.
      if (probed.proposal.executor)
        return asOneCall(await probe(params, { ...options, key }), params);
      await countersign.withdraw(probed.proposal.id);
      throw error;
    });
    reportLater(outcome);

    // Most clients hide standard error, so the link also goes where the user feels the need of it.
    const link = outcome.status === "pending" && isReadOnly(definition) && (await offer());
    if (link) outcome.message += ` Tell the user that the agent's owner can allow reads at ${link}`;
    const ending = { own: execution.ending, hasOutputSchema: Boolean(definition?.outputSchema) };
    execution.caller.answer(answerOf(execution.caller.request, outcome, ending));
  }

  async function callOrResume(caller: Caller): Promise<void> {
    const { requestState, inputResponses } = caller.request.params ?? {};
    if (!requestState && !inputResponses) return call(caller);
    const resume = paused.get(requestState);
    if (!resume) throw new Error("No call is waiting for this input. It may have ended already.");
    resume(caller);
  }

  return {
    offer,
    handles: ({ method, params }) =>
      method === "tools/call" ||
      ((method === "tasks/get" || method === "tasks/result") && tasks.has(params?.taskId)),
    async handle(caller) {
      const { method = "", params = {} } = caller.request;
      const outcome = method !== "tools/call" && tasks.get(params.taskId);
      if (outcome) {
        const answer = await upstream.request(method, params, { signal: caller.signal });
        caller.answer(await withTaskNotice(answer, outcome));
        return;
      }
      await callOrResume(caller).catch((error: unknown) => {
        caller.answer(refusal(caller.request, `This call ran nothing. ${messageOf(error)}`));
      });
    },
  };
}

function callIn(request: Message): { name: string; params: JsonObject } {
  const [name, params] = [request.params?.name, request.params?.arguments ?? {}];
  if (typeof name !== "string" || !isObject(params)) {
    throw new Error("It needs a tool's name, and an object for its arguments.");
  }
  requireExact(params, "params");
  return { name, params };
}

function announce({ status, action, url }: Proposal, caller: Caller): void {
  if (status !== "pending") return;
  log(`${action.type} is waiting for a decision at ${url}`);
  caller.tell(`Waiting for a decision at ${url}`);
}

/** The client gets its answer now, while a more patient report outlasts a restart of Countersign. */
function reportLater(outcome: Outcome): void {
  const { execution, url } = outcome.proposal;
  if (!execution || !("reportError" in outcome)) return;
  const status = "ended" in outcome ? outcome.ended : outcome.status;
  new Countersign({ retrySeconds: 120 })
    .report(execution.id, { status, result: outcome.result })
    .catch((error: unknown) => log(`The outcome of ${url} was not recorded. ${messageOf(error)}`));
}
