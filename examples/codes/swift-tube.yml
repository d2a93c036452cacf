InternalUnitSystem:
  UnitMass_in_cgs: 1
  UnitLength_in_cgs: 1
  UnitVelocity_in_cgs: 1
  UnitCurrent_in_cgs: 1
  UnitTemp_in_cgs: 1
InitialConditions:
  file_name: {{ic}}.hdf5
  periodic: 1
TimeIntegration:
  time_begin: {{start}}
  # The velocities of a snapshot at the very end are half a step ahead.
  time_end: {{past_end}}
  dt_min: 1e-9
  dt_max: {{max_step}}
SPH:
  resolution_eta: 1.2348
  CFL_condition: 0.1
Scheduler:
  max_top_level_cells: 32
Snapshots:
  basename: snapshot
  subdir: {{output}}
  output_list_on: 1
  output_list: outputs.txt
Statistics:
  delta_time: 1
Restarts:
  enable: 0
