import { django } from './django.ts';
import { gitea } from './gitea.ts';
import { jupyterlab } from './jupyterlab.ts';
import { mediawiki } from './mediawiki.ts';
import { nodeRed } from './node-red.ts';
import { syncthing } from './syncthing.ts';
import { wordpress } from './wordpress.ts';

export const APPLICATIONS = [mediawiki, gitea, jupyterlab, wordpress, django, nodeRed, syncthing];
