using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Studies.Planning;

/// <summary>What the data or the traffic is expected to be at one time. Between two times, they grow evenly.</summary>
public sealed record Milestone
{
    [Setting("The months from now. Give this or a date.", Unit.Number, Min = 0.01, Max = Growth.MostMonths)]
    public double? Month { get; init; }

    [Setting("A month such as \"2027-06\", which is counted from requirements.start.")]
    public string? Date { get; init; }

    [Setting("The rows by then.", Min = 1, Max = DataSettings.MostRows)]
    public long? Rows { get; init; }

    [Setting("The operations a second by then.", Min = 0.001, Max = 1e9, Kind = FigureKind.Rate)]
    public double? Rate { get; init; }
}
