import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { redemptionRefusals } from "@/lib/gate/verdict";
import { Fault, isFault } from "@/lib/platform/fault";
import { failedSeeLog } from "@/lib/platform/log";
import { runtime } from "@/lib/platform/runtime";
import { proposalReply } from "./replies";

/** Every code that the API answers with, by HTTP status. */
export const codesByStatus: Record<number, readonly string[]> = {
  400: ["invalid_json"],
  401: ["unauthorized"],
  403: ["out_of_scope"],
  404: ["not_found"],
  409: [...redemptionRefusals, "key_reused", "not_executing", "outcome_settled"],
  413: ["too_large"],
  422: ["invalid_input"],
  429: ["too_many_open"],
  500: ["internal"],
  502: ["destination_failed"],
  503: ["busy", "unavailable"],
};

const statusByCode = new Map(
  Object.entries(codesByStatus).flatMap(([status, codes]) =>
    codes.map((code) => [code, Number(status)] as const),
  ),
);

export const problemReply = z
  .strictObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum([...statusByCode.keys()]),
    detail: z.string().meta({ description: "What happened, and what to do next." }),
    proposal: proposalReply.optional().meta({ description: "As it stands after the refusal." }),
  })
  .meta({ id: "Problem" });

/** A failed system call, a SQLSTATE for a lost connection or a shutdown, or pg's own words. */
function isOutage(error: unknown): boolean {
  const { syscall, code = "", message = "" } = error as Partial<NodeJS.ErrnoException>;
  return Boolean(syscall) || /^(08|53|57|P1|E[A-Z]+$)/.test(code) || /connect/i.test(message);
}

export function faultOf(error: unknown): Fault {
  if (isFault(error)) return error;
  runtime().log.error({ err: error }, "An API call failed");
  return isOutage(error)
    ? new Fault("unavailable", "Countersign cannot reach its database. Send the same call again.")
    : new Fault("internal", `${failedSeeLog()} Do not run the action.`);
}

/** An RFC 9457 problem. */
export function problem(error: unknown): Response {
  const { code, message, extra } = faultOf(error);
  const status = statusByCode.get(code) ?? 500;
  const body = { type: "about:blank", title: STATUS_CODES[status], status, code, detail: message };
  return new Response(JSON.stringify({ ...body, ...extra }), {
    status,
    headers: {
      "content-type": "application/problem+json",
      ...(status === 401 && { "www-authenticate": "Bearer" }),
      ...((status === 429 || status === 503) && { "retry-after": "1" }),
    },
  });
}
