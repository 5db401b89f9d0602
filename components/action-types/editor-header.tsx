import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { OpenedType, Version } from "@/lib/policy/open-action-type";
import { Disclosure } from "../ui/disclosure";
import { Notice } from "../ui/notice";
import { Text } from "../ui/text";
import { Time } from "../ui/time";
import { counted } from "../ui/words";
import { editorUrl } from "./editor-url";

export function EditorHeader({ opened }: { opened: OpenedType }): ReactNode {
  const { draft, version, versions } = opened;
  const shown = versions.find((one) => one.version === version);
  return (
    <header className="grid grid-cols-1 gap-1">
      <Link
        href="/actions"
        className="-ml-1 flex min-h-6 items-center justify-self-start text-sm text-soft hover:text-ink"
      >
        <ChevronLeft aria-hidden className="size-4" /> All action types
      </Link>
      <h1 className="text-xl font-semibold tracking-tight md:text-2xl">
        <Text>{draft.type || "New action type"}</Text>
      </h1>
      {shown && (
        <p className="text-soft">
          Version {version}, <SavedBy {...shown} />
        </p>
      )}
      {versions.length > 1 && (
        <Disclosure summary={`All ${versions.length} versions`}>
          <ol aria-label="Versions" className="grid gap-1">
            {versions.map((one) => (
              <li key={one.version} className="text-soft">
                <Link
                  href={editorUrl(draft.type, one === versions[0] ? undefined : one.version)}
                  prefetch={false}
                  aria-current={one === shown ? "page" : undefined}
                  className="text-ink link aria-[current]:font-semibold"
                >
                  Version {one.version}
                </Link>
                , <SavedBy {...one} />
              </li>
            ))}
          </ol>
        </Disclosure>
      )}
      <div className="mt-2 empty:hidden">
        <Standing {...opened} />
      </div>
    </header>
  );
}

export function SavedBy({ author, at }: Version): ReactNode {
  return (
    <>
      saved by <Text>{author ?? "the operator"}</Text>, <Time at={at} />
    </>
  );
}

function Standing({ draft, version, versions, editable, guessedFrom }: OpenedType): ReactNode {
  if (version < (versions[0]?.version ?? 0)) {
    return (
      <Notice tone="warn">
        This is an earlier version, which cannot be changed.{" "}
        <Link href={editorUrl(draft.type)} className="link">
          Open the latest
        </Link>
      </Notice>
    );
  }
  if (!editable) {
    return (
      <Notice tone="plain">
        You can read this, but not change it.{" "}
        {version > 0 && draft.owner ? (
          <>
            That is for <Text>{draft.owner}</Text>, with the owner role, or an admin.
          </>
        ) : (
          `That needs the ${version > 0 ? "admin" : "owner or admin"} role.`
        )}
      </Notice>
    );
  }
  return (
    guessedFrom > 0 && (
      <Notice tone="accent">
        Filled in from the shape of {counted(guessedFrom, "proposal")}. These are guesses, so check
        them before you save.
      </Notice>
    )
  );
}
