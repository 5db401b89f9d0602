"use client";

import type { ComponentProps, ReactNode, SubmitEvent } from "react";
import { Button, type Look } from "./button";
import { useHydrated } from "./use-hydrated";

export interface Typed {
  text: (name: string) => string;
  list: (name: string) => string[];
}

export function typedIn(form: HTMLFormElement): Typed {
  const data = new FormData(form);
  const list = (name: string): string[] =>
    data.getAll(name).filter((value) => typeof value === "string");
  return { list, text: (name) => list(name)[0] ?? "" };
}

/** Unlike a form with an `action`, it keeps what was typed, so a refusal loses nothing. */
export function Form({
  onSend,
  ...props
}: { onSend: (typed: Typed) => void } & ComponentProps<"form">): ReactNode {
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onSend(typedIn(event.currentTarget));
  }
  return <form method="post" onSubmit={submit} {...props} />;
}

/** Disabled until scripts have loaded, since the browser alone would send the form nowhere. */
export function Submit({
  busy,
  look = "primary",
  ...props
}: { busy: boolean } & Look & ComponentProps<"button">): ReactNode {
  return (
    <Button
      type="submit"
      look={look}
      disabled={!useHydrated()}
      aria-disabled={busy || undefined}
      {...props}
    />
  );
}
