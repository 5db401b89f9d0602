export interface StatusLine {
  /** Says that it is waiting, again and again, until the next thing is told. */
  wait: (what: string, url: string) => void;
  tell: (text: string) => void;
}

/** On standard error, since standard output belongs to the command. */
export function createStatusLine(): StatusLine {
  const { stderr } = process;
  const redraws = stderr.isTTY && process.env.TERM !== "dumb";
  const clear = redraws ? "\r\x1b[2K" : "";
  let timer: NodeJS.Timeout | undefined;
  // A reader that has gone away must not end this process before it has reported.
  stderr.on("error", () => undefined);

  function tell(text: string): void {
    const printable = text.replace(/(?!\n)\p{Cc}/gu, "\ufffd");
    stderr.write(`${timer ? clear : ""}countersign: ${printable}\n`);
    clearInterval(timer);
    timer = undefined;
  }

  function wait(what: string, url: string): void {
    tell(`${what}: ${url}`);
    const began = Date.now();
    function tick(): void {
      const seconds = Math.round((Date.now() - began) / 1000);
      const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      const line = `countersign: waiting for ${time}`;
      stderr.write(redraws ? `${clear}${line} (Ctrl-C withdraws)` : `${line}\n`);
    }
    // A log gets a line a minute, since some CI services end a job that prints nothing.
    timer = setInterval(tick, redraws ? 1000 : 60_000).unref();
  }

  return { wait, tell };
}
