using IndexSim.Studies;

namespace IndexSim.Referee.Engines;

internal static class RealPresets
{
    public static IReadOnlyList<IRealPreset> All { get; } =
    [
        .. from type in typeof(IRealPreset).Assembly.GetTypes()
        where type.IsClass && type.IsAssignableTo(typeof(IRealPreset))
        let preset = (IRealPreset)Activator.CreateInstance(type)!
        orderby preset.Name
        select preset,
    ];

    public static IEnumerable<string> Names => All.Select(preset => preset.Name);

    public static IRealPreset? Find(string name) => All.FirstOrDefault(preset => Spelling.Same(preset.Name, name));
}
