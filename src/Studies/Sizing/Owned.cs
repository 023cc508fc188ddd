using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Sizing;

/// <summary>The system that an upgrade starts from: a scenario's own, before any sweep.</summary>
internal sealed record Owned(HostSettings Host, Named<EngineSettings> Engine, Named<DeviceSettings> Device)
{
    /// <summary>
    /// Tells each point of an upgrade what is owned, and adds a point for each question that keeps it.
    /// </summary>
    /// <exception cref="InputException">What is owned is not stated.</exception>
    public static List<(SweepPoint Point, Scenario Scenario)> AddTo(
        List<(SweepPoint Point, Scenario Scenario)> points,
        Scenario written,
        Origin origin
    )
    {
        var owned = new Owned(written.Host, written.Engines[0], written.Devices[0]);
        if (owned.Host.Memory is null || owned.Device.Settings.StatedCapacity() is null)
        {
            throw new InputException(
                origin,
                "An upgrade has to know what you own. State host.memory, and the capacity of the first device."
            );
        }

        (SweepPoint, Scenario) Kept((SweepPoint Point, Scenario Scenario) one) =>
            (
                new SweepPoint([.. one.Point.Values.Where(value => !SizingQuestion.IsChoice(value.Path))]),
                one.Scenario with
                {
                    Host = owned.Host,
                    Engines = [owned.Engine],
                    Devices = [owned.Device],
                    Owned = owned,
                    IsKept = true,
                }
            );
        IEnumerable<(SweepPoint Point, Scenario)> kept = points.Select(Kept);
        return
        [
            .. points.Select(one => (one.Point, one.Scenario with { Owned = owned })),
            .. kept.DistinctBy(one => one.Point.ToJson().ToJsonString()),
        ];
    }

    /// <summary>An upgrade's scenario without the engines and devices that are only on offer.</summary>
    public static Scenario Alone(Scenario point) =>
        point.Purchase.Upgrade ? point with { Engines = [point.Engines[0]], Devices = [point.Devices[0]] } : point;

    /// <summary>Whether a candidate's drives are of the owned kind, so that those can stay.</summary>
    public bool HasDrivesOf(Case candidate) =>
        candidate.Device == Device.Name
        && candidate.Spec.Device.Price == Device.Settings.Price
        && candidate.Spec.Device.StatedCapacity() == Device.Settings.StatedCapacity();
}
