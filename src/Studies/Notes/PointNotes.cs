using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Notes;

/// <summary>
/// Notes the keys that have no effect at one point of a sweep. Most keys have none in most cases, so a key is named
/// only if it is swept or its value is not the default.
/// </summary>
/// <param name="scenario">The scenario at the point.</param>
/// <param name="root">Its nodes.</param>
/// <param name="axes">The places that each axis of the sweep sets, if it has several values.</param>
/// <param name="registry">The types.</param>
internal sealed class PointNotes(
    Scenario scenario,
    Node root,
    IReadOnlyDictionary<string, IReadOnlyList<Place>> axes,
    Registry registry
)
{
    public Scenario Annotated()
    {
        IdleKey[] shared = [.. new SharedKeys(scenario, root, registry.Policies).Idle().Where(IsMeant)];
        return scenario with
        {
            Notes = [.. scenario.Notes, .. IdleKey.Notes(shared)],
            Engines = [.. scenario.Engines.Select((engine, i) => Engine(engine, new Place("engines", $"{i}"), shared))],
            Devices = [.. scenario.Devices.Select((device, i) => Device(device, new Place("devices", $"{i}")))],
        };
    }

    private Named<EngineSettings> Engine(Named<EngineSettings> engine, Place place, IdleKey[] shared)
    {
        IdleKey[] own = [.. OwnKeys(engine, place), .. MemoryKeys.Idle(scenario.Host, engine, place)];
        IEnumerable<IdleKey> unnoted = own.Where(key => !shared.Any(other => other.Place.Holds(key.Place)));
        Named<EngineSettings> noted = WithNotes(IdleFamilies.Remove(engine, scenario), place, unnoted);
        var caveats = new EngineCaveats(engine, scenario, registry.Policies, key => IsSwept(place.Inner(key)));
        return noted with
        {
            Notes = [.. noted.Notes, .. caveats.Notes()],
            IdleAxes = [.. noted.IdleAxes, .. AxesOf(shared)],
        };
    }

    private Named<DeviceSettings> Device(Named<DeviceSettings> device, Place place) =>
        WithNotes(device, place, OwnKeys(device, place)) with
        {
            Log = device.Log is { } log ? Device(log, place.Inner(DeviceFiles.LogKey)) : null,
            Cold = device.Cold is { } cold ? Device(cold, place.Inner(DeviceFiles.ColdKey)) : null,
        };

    // An engine's file lists options that its author never chose, so the keys that they give are not named.
    private IEnumerable<IdleKey> OwnKeys<T>(Named<T> named, Place place)
        where T : notnull =>
        from unused in UnusedKeys.In(named.Settings, registry.Policies, scenario.Run.Mode == RunMode.Timed)
        let key = unused.Setting.Key
        let isChosen = named.Changes(unused.Setting) && !named.KeysFromOptions.Contains(key)
        select new IdleKey(place.Inner(key), unused.Reason, isChosen);

    private Named<T> WithNotes<T>(Named<T> named, Place place, IEnumerable<IdleKey> idle)
    {
        IdleKey[] meant = [.. idle.Where(IsMeant)];
        string[] passing = [.. axes.Keys.Where(axis => PassesOver(axis, place))];
        IEnumerable<string> passingNotes = passing.Select(axis =>
            $"The sweep of {axis} has no effect on {named.Name}, which has no such key."
        );
        return named with
        {
            Notes = [.. named.Notes, .. IdleKey.Notes(meant), .. passingNotes],
            IdleAxes = [.. AxesOf(meant), .. passing],
        };
    }

    // An axis that picks an item by its name or number is meant to leave the others alone.
    private bool PassesOver(string axis, Place item)
    {
        string[] keys = Overrides.KeysIn(axis);
        bool isInItsList = item.Keys.Count == 2 && keys.Length > 1 && Spelling.Same(keys[0], item.Keys[0]);
        bool picksItem = axes[axis].Any(place => place.Keys.Count == keys.Length);
        return isInItsList && !picksItem && !axes[axis].Any(item.Holds);
    }

    private bool IsMeant(IdleKey key) => key.IsChosen || IsSwept(key.Place);

    private bool IsSwept(Place place) => axes.Values.Any(swept => swept.Any(place.Holds));

    private IEnumerable<string> AxesOf(IdleKey[] keys) =>
        axes.Keys.Where(axis => keys.Any(key => axes[axis].Any(key.Place.Holds)));
}
