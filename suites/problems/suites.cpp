#include "suites/harness/case.hpp"

// The suites that need no check of their options. The others are declared beside their cases.
namespace parallax::suites {
namespace {

/// The magnetised tubes of Ryu & Jones (1995), after section 3.2 of the OpenGadget3 GPU paper.
const Registration kShockTubeSuite(Suite{"shock-tube", 2});

/// Flows of gas whose solutions are known, each for another part of the scheme.
const Registration kHydroSuite(Suite{"hydro", 3});

/// A cluster with gravity, SPH and conduction, after section 3.3 of that paper.
const Registration kNonradiativeSuite(Suite{
    .name = "cluster-nonrad", .place = 4, .needs_engine_models = true});

/// The same cluster with all subgrid physics, and a small problem for each model.
const Registration kFullPhysicsSuite(Suite{
    .name = "cluster-full", .place = 5, .needs_engine_models = true});

}  // namespace
}  // namespace parallax::suites
