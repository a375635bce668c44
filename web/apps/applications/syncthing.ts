// Syncthing's web interface: AngularJS, with Bootstrap's panels, menus and modals.
import type { Application } from '../application.ts';
import type { Instance } from '../setup/instance.ts';
import type { Tabhand } from '../tabhand.ts';

const KEY = 'made-up-api-key';

interface Config {
  folders: { label: string; type: string; versioning: { type: string; params: { keep?: string } } }[];
  devices: { name: string }[];
  options: { maxRecvKbps: number; minHomeDiskFree: { value: number; unit: string } };
}

function configOf(instance: Instance): Promise<Config> {
  return instance.request('GET', '/rest/config', { 'x-api-key': KEY });
}

async function clickOnceLoaded(tabhand: Tabhand, name: string | RegExp): Promise<void> {
  await tabhand.do('wait', '--text', 'Sea charts');
  await tabhand.do('click', await tabhand.ref(name));
}

async function openSettings(tabhand: Tabhand): Promise<void> {
  await clickOnceLoaded(tabhand, 'Actions');
  await tabhand.do('click', await tabhand.ref('Settings'));
}

export const syncthing: Application = {
  name: 'syncthing',
  packages: { from: 'conda-forge', names: ['syncthing=2.0'] },

  async prepare(instance) {
    await instance.run('syncthing', 'generate', '--home', instance.data, '--no-port-probing');
    // It must look for no other device and report to nobody, also where the network is in reach.
    const quiet = {
      listenAddress: 'tcp://127.0.0.1:0',
      globalAnnounceEnabled: false,
      localAnnounceEnabled: false,
      relaysEnabled: false,
      natEnabled: false,
      crashReportingEnabled: false,
      autoUpgradeIntervalH: 0,
      urAccepted: -1,
    };
    let config = await instance.read('config.xml');
    for (const [name, value] of Object.entries(quiet)) {
      const setting = new RegExp(`(?<=<${name}>)[^<]*`);
      if (!setting.test(config)) throw new Error(`Syncthing has no setting ${name}`);
      config = config.replace(setting, `${value}`);
    }
    await instance.write('charts/north.txt', 'Depth 12 m');
    const folder = `<folder id="charts" label="Sea charts" path="${instance.data}/charts"></folder>`;
    await instance.write('config.xml', config.replace('<gui ', `${folder}<gui `));
  },

  start(instance) {
    const gui = ['--gui-address', instance.origin, '--gui-apikey', KEY];
    const args = ['serve', '--home', instance.data, '--no-browser', '--no-restart', '--no-upgrade', ...gui];
    return instance.serve('syncthing', args, '/rest/noauth/health');
  },

  screens: [
    {
      name: 'overview',
      path: '/',
      shows: 'Folder Path',
      reach: (tabhand) => clickOnceLoaded(tabhand, /Sea charts/),
    },
    { name: 'settings', path: '/', shows: 'Minimum Free Disk Space', reach: openSettings },
    {
      name: 'folder form',
      path: '/',
      shows: 'Folder Label',
      reach: (tabhand) => clickOnceLoaded(tabhand, 'Add Folder'),
    },
  ],

  tasks: [
    {
      name: 'add a folder over three tabs of a dialog',
      async perform(tabhand, instance) {
        await tabhand.open('/', 'Sea charts');
        await tabhand.do('click', 'button=Add Folder');
        await tabhand.do('form', 'Folder Label=Logbooks', `Folder Path=${instance.data}/logbooks`);
        await tabhand.do('click', await tabhand.ref('File Versioning', 'link'));
        await tabhand.do('form', 'File Versioning=Simple File Versioning', 'Keep Versions=9');
        await tabhand.do('click', await tabhand.ref('Advanced', 'link'));
        await tabhand.do('form', 'Folder Type=Send Only', '--submit', 'Save');
      },
      async truth(instance) {
        const added = (await configOf(instance)).folders.filter(({ label }) => label !== 'Sea charts');
        return added.map(({ label, type, versioning }) => [label, type, versioning.type, versioning.params.keep]);
      },
      wanted: [['Logbooks', 'sendonly', 'simple', '9']],
    },
    {
      name: 'change settings from a menu',
      async perform(tabhand) {
        await tabhand.open('/', 'Sea charts');
        await openSettings(tabhand);
        await tabhand.do('form', 'Device Name=Lighthouse', 'Minimum Free Disk Space=3');
        await tabhand.do('click', await tabhand.ref('Connections', 'link'));
        await tabhand.do('form', 'Incoming Rate Limit (KiB/s)=640', '--submit', 'Save');
      },
      async truth(instance) {
        const { devices, options } = await configOf(instance);
        return [devices[0]?.name, options.minHomeDiskFree.value, options.maxRecvKbps];
      },
      wanted: ['Lighthouse', 3, 640],
    },
  ],
};
