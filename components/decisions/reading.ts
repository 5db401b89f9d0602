import { useEffect } from "react";
import type { Subject } from "./subject";

interface Clock {
  banked: number;
  /** When the packet last came into view, while it is in view. */
  since?: number;
}

/** In milliseconds, for each reader and packet. */
const clocks = new Map<string, Clock>();

const keyOf = ({ deciders }: Subject): string => `read ${deciders.keptAs}`;

const totalOf = ({ banked, since }: Clock): number =>
  banked + (since === undefined ? 0 : performance.now() - since);

/** The tab's storage carries a clock over a reload or a sign-in, unless the browser forbids it. */
function inStorage<Value>(work: (storage: Storage) => Value): Value | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

/** Counts the time for which this packet is on screen, in a tab that is not hidden. */
export function useReadingClock(subject: Subject): void {
  const key = keyOf(subject);
  useEffect(() => {
    function mark(isShown: boolean): void {
      const clock = clocks.get(key);
      const banked = clock ? totalOf(clock) : Number(inStorage((kept) => kept.getItem(key))) || 0;
      clocks.set(key, { banked, since: isShown ? performance.now() : undefined });
      inStorage((kept) => kept.setItem(key, String(banked)));
    }
    // Leaving or reloading a page hides it too.
    const follow = (): void => mark(document.visibilityState === "visible");
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      document.removeEventListener("visibilitychange", follow);
      mark(false);
    };
  }, [key]);
}

/** Which offer an answer is to, and for how long it has been read by now. */
export function seen(subject: Subject): Pick<Subject, "id" | "digest"> & { readSeconds: number } {
  const readSeconds = totalOf(clocks.get(keyOf(subject)) ?? { banked: 0 }) / 1000;
  return { id: subject.id, digest: subject.digest, readSeconds };
}
