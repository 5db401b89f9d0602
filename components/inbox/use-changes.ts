import { useEffect, useEffectEvent } from "react";

const restMilliseconds = 400;
const pollMilliseconds = 10_000;

/** Calls back when the server says that something changed, a few times a second at most. */
export function useChanges(onChange: () => void): void {
  const changed = useEffectEvent(onChange);
  useEffect(() => {
    let events: EventSource | undefined;
    let waiting: ReturnType<typeof setTimeout> | undefined;
    let restsUntil = 0;

    function soon(): void {
      waiting ??= setTimeout(
        () => {
          waiting = undefined;
          restsUntil = Date.now() + restMilliseconds;
          changed();
        },
        Math.max(0, restsUntil - Date.now()),
      );
    }

    // A browser allows a site six connections, so hidden tabs give theirs up and poll.
    function connect(): void {
      events?.close();
      events = document.hidden ? undefined : new EventSource("/inbox/events");
      events?.addEventListener("message", soon);
    }

    const poll = setInterval(() => {
      if (events?.readyState === EventSource.OPEN) return;
      soon();
      connect();
    }, pollMilliseconds);
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      clearInterval(poll);
      clearTimeout(waiting);
      events?.close();
    };
  }, []);
}
