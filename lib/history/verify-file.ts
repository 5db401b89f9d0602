import { open, readFile, stat } from "node:fs/promises";
import { parseExactly } from "@/lib/platform/exact-json";
import { Fault } from "@/lib/platform/fault";
import { exportHeader, receiptFormat } from "./formats";
import { verifyLog, verifyReceipt, type Trusted, type Verified } from "./verify";

const largestReceipt = 256 * 2 ** 20;

/** A repeated key could show a reader one value and the hash another, so it is refused. */
function parsed(text: string): unknown {
  try {
    const plain = text.trim();
    const value: unknown = JSON.parse(plain);
    return JSON.stringify(value) === plain ? value : parseExactly(Buffer.from(plain));
  } catch {
    return undefined;
  }
}

async function* valuesIn(path: string): AsyncGenerator {
  const file = await open(path);
  try {
    let rest = "";
    for await (const chunk of file.createReadStream({ encoding: "utf8", autoClose: false })) {
      const [first = "", ...others] = (chunk as string).split("\n");
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? "";
      for (const line of lines) if (line.trim()) yield parsed(line);
    }
    if (rest.trim()) yield parsed(rest);
  } finally {
    await file.close();
  }
}

/** Verifies an export or a receipt. It needs no database. */
export async function verifyFile(path: string, trusted?: Trusted): Promise<Verified> {
  const values = valuesIn(path);
  const header = exportHeader.safeParse((await values.next()).value).data;
  if (header) return verifyLog(header, values, trusted).finally(() => values.return(undefined));
  await values.return(undefined);
  const whole = (await stat(path)).size <= largestReceipt && parsed(await readFile(path, "utf8"));
  const receipt = receiptFormat.safeParse(whole).data;
  if (receipt) return verifyReceipt(receipt, trusted);
  throw new Fault(
    "invalid_input",
    `${path} is neither a whole receipt nor an export with its first line. Make an export with \`countersign audit export FILE\`.`,
  );
}
