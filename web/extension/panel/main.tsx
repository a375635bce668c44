import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { text } from '../shared/text';
import { App } from './App';
import { keepFocus } from './ui/focus-keeper';
import { guardAgainstSlips } from './ui/slips';
import './styles/index.css';

if (import.meta.env.MODE === 'development') void import('./reload');

document.documentElement.lang = text('language');

guardAgainstSlips();
keepFocus();

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
