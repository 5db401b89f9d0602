import { exactObject, type Json } from "./json.js";
import type {
  Execution,
  Measures,
  OfferedPreset,
  Preset,
  Proposal,
  ProposalRequest,
  Redemption,
  RedemptionRequest,
  Report,
  Resending,
  ResendRequest,
} from "./protocol.js";
import {
  isEndedRun,
  isExecution,
  isKept,
  isOfferedPreset,
  isProposal,
  isRedemption,
  isResending,
  readReply,
} from "./replies.js";
import type { Reply, Request } from "./transport.js";

export type WaitOptions = Pick<Request, "waitSeconds" | "signal">;

/** The agent API. Each call is sent once, and every one is safe to send again. */
export interface Api {
  propose: (request: ProposalRequest) => Promise<Proposal>;
  proposal: (id: string, options?: WaitOptions) => Promise<Proposal>;
  redeem: (id: string, request: RedemptionRequest, options?: WaitOptions) => Promise<Redemption>;
  withdraw: (id: string) => Promise<Proposal>;
  renew: (executionId: string, signal?: AbortSignal) => Promise<Execution>;
  report: (executionId: string, report: Report) => Promise<Execution>;
  resend: (executionId: string, request: ResendRequest) => Promise<Resending>;
  endRun: (runId: string) => Promise<{ withdrawn: number }>;
  keepState: (id: string, state: Json) => Promise<unknown>;
  measure: (executionId: string, measures: Measures) => Promise<unknown>;
  offerPreset: (preset: Preset) => Promise<OfferedPreset>;
}

const longestWaitSeconds = 30;

export function createApi(send: (request: Request) => Promise<Reply>): Api {
  async function call<Body>(
    request: Pick<Request, "method" | "path" | "body">,
    expected: (body: unknown) => body is Body,
    { waitSeconds = 0, signal }: WaitOptions = {},
  ): Promise<Body> {
    const wait = Math.min(waitSeconds, longestWaitSeconds);
    return readReply(await send({ ...request, waitSeconds: wait, signal }), expected);
  }

  return {
    propose: (request) => call(post("/proposals", exactObject(request, "proposal")), isProposal),
    proposal: (id, options) => call({ method: "GET", path: proposal(id) }, isProposal, options),
    redeem: (id, request, options) => {
      const body = exactObject(request, "redemption");
      return call(post(`${proposal(id)}/redeem`, body), isRedemption, options);
    },
    withdraw: (id) => call(post(`${proposal(id)}/withdraw`), isProposal),
    renew: (id, signal) => call(post(`${execution(id)}/renew`), isExecution, { signal }),
    report: (id, report) => call(post(`${execution(id)}/outcome`, report), isExecution),
    resend: (id, request) =>
      call(post(`${execution(id)}/resend`, exactObject(request, "resend")), isResending),
    endRun: (id) => call(post(`/runs/${encodeURIComponent(id)}/end`), isEndedRun),
    keepState: (id, state) =>
      call(post(`${proposal(id)}/state`, exactObject({ state }, "run")), isKept),
    measure: (id, measures) =>
      call(post(`${execution(id)}/measures`, exactObject(measures, "measures")), isKept),
    offerPreset: (preset) => call(post("/presets", exactObject(preset, "preset")), isOfferedPreset),
  };
}

const post = (path: string, body: object = {}): Request => ({ method: "POST", path, body });
const proposal = (id: string): string => `/proposals/${encodeURIComponent(id)}`;
const execution = (id: string): string => `/executions/${encodeURIComponent(id)}`;
