import { useEffectEvent, useLayoutEffect } from "react";

/** Single keys, ignored while held down, while typing, and while a dialog is open. */
export function useShortcuts(shortcuts: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { key, repeat, metaKey, ctrlKey, altKey, target } = event;
    const typing =
      target instanceof Element && target.closest("input, textarea, select, form, dialog");
    const act = shortcuts[key.toLowerCase()];
    if (!act || typing || repeat || metaKey || ctrlKey || altKey) return;
    event.preventDefault();
    act();
  });
  // Before the first paint, or a quick key after moving to a packet would be lost.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}
