import { useRef, useState, type ComponentProps } from "react";

interface Panels<Name> {
  open?: Name;
  /** Also gives the focus back to the button that opened it. */
  close: () => void;
  /** The props of the button that opens and closes one panel. */
  opener: (name: Name) => ComponentProps<"button">;
}

/** Panels of which at most one is open. */
export function usePanels<Name extends string>(): Panels<Name> {
  const [open, setOpen] = useState<Name>();
  const button = useRef<HTMLElement>(null);
  return {
    open,
    close() {
      setOpen(undefined);
      button.current?.focus();
    },
    opener: (name) => ({
      "aria-expanded": open === name,
      onClick({ currentTarget }) {
        button.current = currentTarget;
        setOpen(open === name ? undefined : name);
      },
    }),
  };
}
