import {
  Autocomplete,
  Checkbox,
  Dialog,
  DialogContent,
  DialogTitle,
  FormControlLabel,
  MenuItem,
  Radio,
  RadioGroup,
  Slider,
  Switch,
  Tab,
  Tabs,
  TextField,
} from '@mui/material';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import dayjs from 'dayjs';
import { useState } from 'react';
import { MANY, TABS, TOWNS } from '../page/data.js';
import { showReact } from '../page/react.jsx';

const select = (value, set, towns = TOWNS) => (
  <TextField
    select
    fullWidth
    label="Town"
    value={value}
    onChange={(event) => set(event.target.value)}
    slotProps={{ select: { multiple: Array.isArray(value) } }}
  >
    {towns.map((town) => (
      <MenuItem key={town} value={town}>
        {town}
      </MenuItem>
    ))}
  </TextField>
);
const autocomplete = (value, set) => (
  <Autocomplete
    multiple={Array.isArray(value)}
    options={TOWNS}
    value={value}
    onChange={(_, next) => set(next)}
    renderInput={(params) => <TextField {...params} label="Town" />}
  />
);
const toggle = (Control) => (value, set) => (
  <FormControlLabel label="Public" control={<Control checked={value} onChange={(_, next) => set(next)} />} />
);

showReact({
  select,
  long: (value, set) => select(value, set, MANY),
  multi: select,
  'multi/autocomplete': autocomplete,
  combobox: autocomplete,
  modal: (value, set) => {
    const [open, setOpen] = useState(true);
    return (
      <Dialog open={open} fullWidth onClose={() => setOpen(false)}>
        <DialogTitle>Move the office</DialogTitle>
        <DialogContent>{select(value, set)}</DialogContent>
      </Dialog>
    );
  },
  radios: (value, set) => (
    <RadioGroup value={value} onChange={(_, next) => set(next)}>
      {TOWNS.map((town) => (
        <FormControlLabel key={town} value={town} label={town} control={<Radio />} />
      ))}
    </RadioGroup>
  ),
  date: (value, set) => (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DatePicker
        label="Due"
        defaultValue={dayjs(useState(value)[0])}
        onChange={(day) => set(day?.format('YYYY-MM-DD') ?? null)}
      />
    </LocalizationProvider>
  ),
  switch: toggle(Switch),
  checkbox: toggle(Checkbox),
  slider: (value, set) => <Slider aria-label="Volume" step={5} value={value} onChange={(_, next) => set(next)} />,
  tabs: (value, set) => (
    <Tabs value={value} onChange={(_, next) => set(next)}>
      {TABS.map((tab) => (
        <Tab key={tab} value={tab} label={tab} />
      ))}
    </Tabs>
  ),
});
