using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Catalogue;

namespace IndexSim.Studies.Running;

internal static class CaseParts
{
    /// <summary>A case's data device, and any log or cold device, with their usable sizes.</summary>
    public static IEnumerable<(DeviceSettings Device, long Capacity)> Devices(this CaseSpec spec)
    {
        yield return (spec.Device, spec.Capacity);
        if (spec.Device.LogDevice is { } log)
        {
            yield return (log, spec.LogCapacity);
        }

        if (spec.Device.ColdDevice is { } cold)
        {
            yield return (cold, spec.ColdCapacity);
        }
    }

    public static CaseSpec WithLastPhase(this CaseSpec spec, PhaseSpec last) =>
        spec with
        {
            Phases = [.. spec.Phases.SkipLast(1), last],
        };

    /// <summary>The names under which a result has the load on each part of the data device.</summary>
    public static string[] DeviceParts(this CaseSpec spec)
    {
        var context = new DeviceContext(spec.Capacity, spec.Scale, new Clock(), new RandomStream(spec.Seed, "parts"));
        return [.. spec.Device.BuildArray(context).Resources.Select(resource => resource.Name).Distinct()];
    }

    /// <summary>The policies of a case's engine, its column families and its devices.</summary>
    public static IEnumerable<PolicySettings> Policies(this CaseSpec spec)
    {
        IEnumerable<object> families = (spec.Engine as LsmEngineSettings)?.Families.Values ?? [];
        object[] owners = [spec.Engine, .. families, .. spec.Devices().Select(one => one.Device)];

        // A short name always stands for a built-in policy, and any other policy is there in the settings.
        return owners.SelectMany(PolicyCatalogue.BuiltIn.ChosenIn);
    }
}
