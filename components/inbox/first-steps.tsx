import type { ReactNode } from "react";
import { curlSnippet } from "../agents/snippets";
import { ButtonLink } from "../ui/button";
import { Snippet } from "../ui/snippet";

function Step({
  number,
  title,
  children,
}: {
  number: number;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="flex gap-3">
      <span
        aria-hidden
        className="grid size-6 shrink-0 place-items-center rounded-full border bg-page text-sm font-semibold"
      >
        {number}
      </span>
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-2 [&>p]:text-soft">
        <h3 className="font-semibold">{title}</h3>
        {children}
      </div>
    </li>
  );
}

export function FirstSteps({ url, mayRegister }: { url: string; mayRegister: boolean }): ReactNode {
  return (
    <div data-first-steps className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto grid max-w-2xl grid-cols-1 gap-6 p-4 md:px-9 md:py-16">
        <h2 className="text-xl font-semibold tracking-tight md:text-2xl">
          Send your first proposal
        </h2>
        <ol className="grid grid-cols-1 gap-6">
          <Step number={1} title="Get an agent’s key">
            <p>
              {mayRegister
                ? "Registering one gives you its key, and a snippet that guards a first tool."
                : "Someone with the owner role can register an agent for your team."}
            </p>
            {mayRegister && (
              <ButtonLink look="primary" href="/agents" className="justify-self-start">
                Register an agent
              </ButtonLink>
            )}
          </Step>
          <Step number={2} title="Propose an action">
            <p>
              Paste that snippet into a terminal, or try it by hand. There is nothing else to set
              up.
            </p>
            <Snippet label="With curl">{curlSnippet(url, "$COUNTERSIGN_KEY")}</Snippet>
          </Step>
          <Step number={3} title="Decide here">
            <p>
              The proposal appears in this inbox by itself. It runs once, exactly as shown, or not
              at all.
            </p>
          </Step>
        </ol>
      </div>
    </div>
  );
}
