import { FileArchive, FolderOpen } from 'lucide-react';
import { type ChangeEvent, useRef } from 'react';
import type { SkillFile, SkillPackage } from '../../../protocol/skills';
import { text } from '../../shared/text';
import { base64Of, MAX_UPLOAD_MB } from '../state/files';
import { change, useAction } from '../state/queries';
import { notice } from '../state/view';
import { Button } from '../ui/Button';
import { Field, Form } from '../ui/Form';
import { Problem } from '../ui/Problem';
import { Sheet } from '../ui/Sheet';
import { orReplace } from './replacing';

const NEVER_PART_OF_A_SKILL = /\/(\.git|node_modules)\//;

export function ImportSheet({ onClose }: { onClose(): void }) {
  const [file, folder] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const action = useAction();
  const bring = async (source: SkillPackage) => {
    const { skills } = await orReplace((replace) => change('skill.import', { source, replace }));
    const lines = skills.flatMap(({ name, has_script, warnings }) => [
      text('skillImported', name),
      ...(has_script ? [text('skillHoldsCode')] : []),
      ...warnings,
    ]);
    notice.set(lines.join('\n'));
    onClose();
  };
  const picked = ({ target }: ChangeEvent<HTMLInputElement>) => {
    const files = [...(target.files ?? [])];
    target.value = '';
    if (files.length > 0) void action.run(async () => bring({ files: await read(files) }));
  };
  return (
    <Sheet title={text('skillImportTitle')} onClose={onClose}>
      <p className="muted">{text('skillImportBody')}</p>
      <input ref={file} name="file" type="file" accept=".zip,.skill,.md,.txt" hidden onChange={picked} />
      <input ref={folder} name="folder" type="file" {...{ webkitdirectory: '' }} hidden onChange={picked} />
      <div className="row skill-tools">
        <Button icon={FileArchive} label="skillPickFile" busy={action.pending} onClick={() => file.current?.click()} />
        <Button
          icon={FolderOpen}
          label="skillPickFolder"
          busy={action.pending}
          onClick={() => folder.current?.click()}
        />
      </div>
      <Problem error={action.error} />
      <Form draft="import" isPrivate submit="skillImportGit" onSubmit={(value) => bring({ git: value('git') })}>
        <Field label="skillGit" name="git" type="url" required placeholder="https://git.example/team/skills" />
      </Form>
    </Sheet>
  );
}

function read(picked: File[]): Promise<SkillFile[]> {
  const files = picked.filter((file) => !NEVER_PART_OF_A_SKILL.test(file.webkitRelativePath));
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD_MB << 20)
    throw new Error(text('skillTooLarge', String(MAX_UPLOAD_MB)));
  return Promise.all(
    files.map(async (file) => ({ path: file.webkitRelativePath || file.name, base64: await base64Of(file) })),
  );
}
