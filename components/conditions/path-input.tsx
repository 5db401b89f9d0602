import { createContext, use, useId, type ComponentProps, type ReactNode } from "react";
import { Input } from "../ui/field";

/** The paths that every action can have. */
export const actionPaths = ["target.id", "target.type", "environment", "onBehalfOf"];

/** What the path inputs below it suggest. */
export const KnownPaths = createContext(actionPaths);

/** A path such as `params.amount`, typed or picked from those known. */
export function PathInput({
  under = [""],
  also = [],
  value = "",
  onPath,
  ...props
}: {
  /** Only paths that start with one of these are suggested. */
  under?: string[];
  also?: string[];
  value: string | undefined;
  onPath: (path: string) => void;
} & ComponentProps<typeof Input>): ReactNode {
  const id = useId();
  const paths = use(KnownPaths).filter((path) => under.some((start) => path.startsWith(start)));
  return (
    <>
      <Input
        list={id}
        value={value}
        onChange={({ target }) => onPath(target.value.trim())}
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        {...props}
      />
      <datalist id={id}>
        {[...also, ...paths].map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  );
}
