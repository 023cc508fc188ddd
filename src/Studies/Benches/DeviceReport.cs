using IndexSim.Core;
using IndexSim.Devices;

namespace IndexSim.Studies;

/// <summary>
/// What a device model did in a datasheet's tests, at a range of queue depths, and at a range of fullness.
/// </summary>
public sealed record DeviceReport(
    Named<DeviceSettings> Device,
    long Capacity,
    IReadOnlyList<(Rating Rating, double? Simulated)> Ratings,
    IReadOnlyList<(int Depth, CaseResult Result)> Depths,
    IReadOnlyList<(double Fullness, CaseResult Result)> Fullness
);
