using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Running;

/// <summary>
/// Lists a scenario's cases, and settles what was left automatic: each device's capacity, and the scale.
/// </summary>
internal static class CasePlanner
{
    // A device with no stated capacity is two thirds full, which is assumed to be comfortable.
    private const double Headroom = 1.5;

    // A log is freed in whole segments, so even a tiny database holds a few.
    private const int LogSlack = 64 * Size.MiB;

    public static List<Case> Plan(
        IReadOnlyList<(SweepPoint Point, Scenario Scenario)> points,
        Origin origin,
        bool isCoarse
    )
    {
        Case[] drafts = [.. points.SelectMany((point, index) => Drafts(index, point.Point, point.Scenario))];

        // Cases of one size share a scale, so that they differ only in what the scenario says.
        Dictionary<long, long> automatic = drafts
            .Select(draft => draft.Spec)
            .GroupBy(spec => spec.Data.Rows)
            .ToDictionary(size => size.Key, size => ScaleChoice.Automatic(size, isCoarse));
        long ScaleOf(Case draft) => points[draft.Point].Scenario.Run.Scale ?? automatic[draft.Spec.Data.Rows];
        return [.. drafts.Select(draft => AtScale(draft, ScaleOf(draft), origin))];
    }

    /// <summary>A planned case at another scale, with the warnings that belong to that one.</summary>
    public static Case Rescale(Case planned, long scale)
    {
        CaseSpec spec = planned.Spec with { Scale = new Scale(scale) };
        IEnumerable<string> others = planned.Warnings.Except(ScaleChoice.Warnings(planned.Spec));
        return planned with { Spec = spec, Warnings = [.. others, .. ScaleChoice.Warnings(spec)] };
    }

    /// <summary>A case planned again from a changed scenario, or null if that is too large to simulate.</summary>
    public static Case? Variant(Case planned, Scenario changed, long scale)
    {
        Case draft = Drafts(planned.Point, new SweepPoint([]), changed).First(planned.IsAt);
        try
        {
            return AtScale(draft with { Sweep = planned.Sweep }, scale, new Origin(planned.Engine));
        }
        catch (InputException)
        {
            return null;
        }
    }

    // The cases of one point, still at full size.
    private static IEnumerable<Case> Drafts(int index, SweepPoint point, Scenario scenario)
    {
        foreach (Named<DeviceSettings> device in scenario.Devices)
        {
            foreach (Named<EngineSettings> engine in scenario.Engines)
            {
                CaseSpec spec = Spec(scenario, engine.Settings, device.Settings);
                string[] notes = [.. scenario.Notes, .. engine.Notes, .. Notes(device), .. ColdNotes(spec)];
                yield return new Case(engine.Name, device.Name, index, point.ToJson(), spec, notes)
                {
                    EngineType = engine.Type,
                };
            }
        }
    }

    private static CaseSpec Spec(Scenario scenario, EngineSettings engine, DeviceSettings device)
    {
        var spec = new CaseSpec(
            scenario.Header.Seed,
            scenario.Run.Mode,
            Scale.Full,
            scenario.Data,
            scenario.Host,
            engine,
            device,
            0,
            scenario.Phases
        );

        // How far a run of a stated duration gets is only a guess, so it is given room to go four times as far.
        DataSettings grown = CaseSize.Grown(spec, phase =>
            phase.Duration is not null && phase.Workload.Rate is null ? 4 : 1
        );
        double overlap = spec.Mode == RunMode.Timed ? engine.SpaceForOverlap(grown) : 0;
        double room = Headroom * (engine.SpaceNeeded(grown) + overlap);
        return spec with
        {
            Capacity = UsableSize(device, (room + grown.OtherData.Bytes) / (1 - grown.OtherData.Share)),
            LogCapacity = device.LogDevice is { } log ? UsableSize(log, room) : 0,
            ColdCapacity = device.ColdDevice is { } cold ? UsableSize(cold, room) : 0,
        };
    }

    private static long UsableSize(DeviceSettings device, double needed)
    {
        // Far below the largest long, so that sums of capacities cannot overflow.
        const long Largest = 100_000_000_000_000_000;
        long member = device.StatedCapacity()
            ?? Size.RoundUp(device.MemberCapacity((long)Math.Min(needed + LogSlack, Largest)), Size.MiB);
        return Math.Min(member, Largest / device.Array.DataMembers) * device.Array.DataMembers;
    }

    private static IEnumerable<string> Notes(Named<DeviceSettings> device) =>
        [
            .. device.Notes,
            .. device.Settings.Notes(),
            .. device.Log is { } log ? Notes(log).Select(note => $"Log device: {note}") : [],
            .. device.Cold is { } cold ? Notes(cold).Select(note => $"Cold device: {note}") : [],
        ];

    private static IEnumerable<string> ColdNotes(CaseSpec spec) =>
        (spec.Device.ColdDevice, spec.Engine) switch
        {
            (null, _) => [],
            (_, LsmEngineSettings) =>
            [
                "Fullness, flashAmp and life describe the first device alone. "
                    + "The warm-up does not age the cold device, so its flash may be fresher than in service.",
            ],
            _ => ["Only an LSM tree has levels to put on coldDevice, so this engine leaves it empty."],
        };

    private static Case AtScale(Case draft, long scale, Origin origin)
    {
        CaseSpec spec = draft.Spec with { Scale = new Scale(scale) };
        if (origin.Opened is null)
        {
            CaseSize.RequireWithinLimits(spec, draft.Engine, origin);
        }

        return draft with
        {
            Spec = spec,
            Warnings = [.. draft.Warnings, .. ScaleChoice.Warnings(spec)],
        };
    }
}
