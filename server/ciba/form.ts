import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import { parseExactly } from "@/lib/platform/exact-json";
import { Fault, isFault } from "@/lib/platform/fault";
import { parse } from "@/lib/platform/parse";
import { readBytes } from "../api/body";

export type Form = Map<string, string>;

const notAForm = (): Fault =>
  new Fault("invalid_request", "Send the body as application/x-www-form-urlencoded, in UTF-8.");

/** `URLSearchParams` would put U+FFFD in place of what it cannot read. */
export function formDecode(text: string): string {
  try {
    return decodeURIComponent(text.replaceAll("+", " "));
  } catch {
    throw notAForm();
  }
}

/** As RFC 6749 has it, no parameter may come twice, and an empty one counts as absent. */
export async function readForm(request: IncomingMessage): Promise<Form> {
  const bytes = await readBytes(request);
  const isForm = /^application\/x-www-form-urlencoded\b/i.test(
    request.headers["content-type"] ?? "",
  );
  if (!isForm || !isUtf8(bytes)) throw notAForm();
  const form: Form = new Map();
  for (const [, encodedName = "", value = ""] of bytes.toString().matchAll(/([^&=]*)=?([^&]*)/g)) {
    if (value === "") continue;
    const name = formDecode(encodedName);
    if (form.has(name)) {
      throw new Fault("invalid_request", `${name.slice(0, 100)} appears twice. Send it once.`);
    }
    form.set(name, formDecode(value));
  }
  return form;
}

/** Gives what `read` finds wrong with a parameter the standard's code for it, and its name. */
export function reading<Value>(name: string, code: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!isFault(error)) throw error;
    throw new Fault(code, `${name}: ${error.message.replace(/^The body/, "It")}`);
  }
}

export function parameter<Schema extends z.ZodType>(
  form: Form,
  name: string,
  schema: Schema,
  code = "invalid_request",
): z.output<Schema> {
  return reading(name, code, () => parse(schema, form.get(name)));
}

export function jsonParameter<Schema extends z.ZodType>(
  form: Form,
  name: string,
  schema: Schema,
  code = "invalid_request",
): z.output<Schema> {
  const text = form.get(name);
  return reading(name, code, () => parse(schema, text && parseExactly(Buffer.from(text))));
}
