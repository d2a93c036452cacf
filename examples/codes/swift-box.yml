InternalUnitSystem:
  UnitMass_in_cgs: 1.989e43
  UnitLength_in_cgs: 3.085678e21
  UnitVelocity_in_cgs: 1e5
  UnitCurrent_in_cgs: 1
  UnitTemp_in_cgs: 1
InitialConditions:
  file_name: {{ic}}.hdf5
  periodic: 1
  cleanup_h_factors: 1
  cleanup_velocity_factors: 1
Cosmology:
  h: {{h}}
  a_begin: {{start}}
  # The velocities of a snapshot at the very end are half a step ahead.
  a_end: {{past_end}}
  Omega_cdm: {{omega_cdm}}
  Omega_b: {{omega_b}}
  Omega_lambda: {{omega_lambda}}
TimeIntegration:
  dt_min: 1e-12
  dt_max: {{max_step}}
Gravity:
  mesh_side_length: {{mesh}}
  eta: 0.025
  MAC: adaptive
  epsilon_fmm: 0.001
  theta_cr: 0.7
  comoving_DM_softening: {{softening_without_h}}
  max_physical_DM_softening: {{softening_without_h}}
Scheduler:
  max_top_level_cells: 8
Snapshots:
  basename: snapshot
  subdir: {{output}}
  output_list_on: 1
  output_list: outputs.txt
Statistics:
  scale_factor_first: {{start}}
  delta_time: 2
Restarts:
  enable: 0
