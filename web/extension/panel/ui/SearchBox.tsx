import { Search } from 'lucide-react';
import { text } from '../../shared/text';

export function SearchBox({ value, onChange }: { value: string; onChange(value: string): void }) {
  return (
    <label className="search">
      <Search />
      <input
        id="search"
        type="search"
        aria-label={text('search')}
        placeholder={text('search')}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
