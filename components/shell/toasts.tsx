"use client";

import { Check } from "lucide-react";
import { createContext, use, useEffect, useState, type ReactNode } from "react";

const Announce = createContext<(message: ReactNode) => void>(() => undefined);

/** Says what was just done, and outlives the move to the next packet. */
export const useToast = (): ((message: ReactNode) => void) => use(Announce);

export function Toasts({ children }: { children: ReactNode }): ReactNode {
  const [message, setMessage] = useState<ReactNode>();
  useEffect(() => {
    // The next message may be set already, and waiting for its page to arrive.
    const timer = setTimeout(() => setMessage((now) => (now === message ? undefined : now)), 6000);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <Announce value={setMessage}>
      {children}
      <div
        role="status"
        className="pointer-events-none fixed inset-x-2 top-1 z-10 md:top-auto md:right-auto md:bottom-4 md:left-52 md:w-84"
      >
        {message && (
          <p className="flex gap-2 rounded-lg bg-ink px-3 py-2.5 text-card shadow-lg [&_a]:pointer-events-auto">
            <Check aria-hidden className="mt-0.5 size-4 shrink-0" />
            <span className="line-clamp-1 min-w-0 md:line-clamp-3">{message}</span>
          </p>
        )}
      </div>
    </Announce>
  );
}
