import { isObject, type Json, type JsonObject } from "../../json.js";
import { messageWithReply, type Outcome } from "../../outcome.js";
import { withDigits } from "./numbers.js";
import { errorCodes, fieldsOf, isModern, type Answer, type Message } from "./wire.js";

export function textOf({ result, error }: Answer): string {
  if (error) return error.message;
  const blocks = [result?.content ?? []].flat();
  const parts =
    blocks.length > 0
      ? blocks.map((block) => fieldsOf(block).text ?? block)
      : [result?.structuredContent ?? ""];
  return parts
    .map((part) => (typeof part === "string" ? part : JSON.stringify(withDigits(part))))
    .join("\n");
}

/** An answer in the proxy's own words. Only as an error may it ignore the tool's output schema. */
export function refusal(request: Message, text: string): Answer {
  return resultFor(request, { content: [{ type: "text", text }], isError: true });
}

const onlyTheSchema =
  "It succeeded, so do not repeat it. This is marked as an error only because the reply does not fit the tool's output schema.";

/** What the client gets, given the server's answer if this call ran the tool. */
export function answerOf(
  request: Message,
  outcome: Outcome,
  { own, hasOutputSchema }: { own?: Answer; hasOutputSchema: boolean },
): Answer {
  if (own) return withNotice(own, outcome);
  if (outcome.status === "succeeded" && outcome.proposal.executor) {
    const text = noticeOf(outcome);
    return hasOutputSchema
      ? refusal(request, `${text}\n${onlyTheSchema}`)
      : resultFor(request, noted({}, text));
  }
  if (outcome.status !== "succeeded" || !isObject(outcome.result)) {
    return refusal(request, noticeOf(outcome));
  }
  const recorded = outcome.result as JsonObject;
  return resultFor(request, noted(recorded, noticeOf(outcome)));
}

/** The server's answer, unchanged unless a reviewer changed the call. */
export function withNotice({ result, error }: Answer, outcome: Outcome): Answer {
  if (!outcome.narrowed && !outcome.edited) return { result, error };
  const notice = noticeOf(outcome);
  if (error) return { error: { ...error, message: `${error.message}\n\n${notice}` } };
  return { result: noted(result, notice) };
}

function noticeOf(outcome: Outcome): string {
  const { params, narrowed, edited } = outcome;
  const message = messageWithReply(outcome);
  return narrowed || edited ? `${message}\nparams: ${JSON.stringify(params)}` : message;
}

/** The notice comes first, where a client that cuts a long result short will keep it. */
function noted(result: JsonObject | undefined, text: string): JsonObject {
  const content: Json[] = [{ type: "text", text }, ...[result?.content ?? []].flat()];
  return { ...result, content };
}

function resultFor(request: Message, result: JsonObject): Answer {
  if (isModern(request)) return { result: { ...result, resultType: "complete" } };
  if (!request.params?.task) return { result };
  // A client that asked for a task takes only a task or an error.
  return { error: { code: errorCodes.internal, message: textOf({ result }) } };
}
