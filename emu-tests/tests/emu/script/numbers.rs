//! Lua's floats where they meet the engine's fixed point.

use emu_tests::json;

use crate::steps::{self, answer};

fn answer_to(lua: &str) -> String {
    answer(&mut steps::project(json!({}), &[lua]).bake().boot_exe())
}

#[test]
fn a_value_out_of_range_is_an_error_and_changes_nothing() {
    let lua = "self.position = Vector3(30000, 2, 3)
        for _, far in ipairs {32768, -40000, 1e30, math.huge, 0 / 0} do
          for _, field in ipairs {'position', 'world_position', 'scale'} do
            fails('from -32768 to 32767', function() self[field] = Vector3(1, far, 1) end)
          end
          fails('from -32768 to 32767', function() self.position = Vector3(far, 0, 0) end)
          fails('from -32768 to 32767', function() self.position.z = far end)
          fails('from -32768 to 32767', self.Translate, self, Vector3(0, far * 2, 0))
          fails('from -32768 to 32767', self.LookAt, self, Vector3(far, 0, 0))
        end
        fails('from -32768 to 32767', self.Translate, self, Vector3(3000, 0, 0))
        fails('from -32768 to 32767', self.Move, self, Vector3(3000, 0, 0))
        fails('too far', self.ToWorld, self, Vector3(3000, 0, 0))
        fails('too far', self.ToLocal, self, Vector3(-3000, 0, 0))
        for _, angle in ipairs {math.huge, -math.huge, 0 / 0} do
          fails('an angle must be finite', function() self.rotation = Vector3(0, angle, 0) end)
          fails('an angle must be finite', function() self.rotation.x = angle end)
          fails('an angle must be finite', self.Rotate, self, Vector3(0, 0, angle))
        end
        fails('a delay cannot be NaN', Time.After, 0 / 0, print)
        done(self.position, self.scale, self.rotation)";
    assert_eq!(answer_to(lua), "(30000.0, 2.0, 3.0) (1.0, 1.0, 1.0) (0.0, 0.0, 0.0)");
}

#[test]
fn angles_of_any_size_wrap() {
    let lua = "self.rotation = Vector3(0, 360 * 9000 + 90, 0)
        local left = self.forward
        self:Rotate(Vector3(0, -360 * 500 - 270, 0))
        done(left, self.forward)";
    assert_eq!(answer_to(lua), "(-1.0, 0.0, 0.0) (0.0, 0.0, 1.0)");
}

#[test]
fn angles_read_back_as_written_less_whole_turns_until_the_object_is_turned() {
    let lua = "self.rotation = Vector3(0, 370, -630)
        local written = self.rotation
        self.rotation = Vector3(0, 260, 0)
        self:Rotate(Vector3(0, 10, 0))
        local turned = math.floor(self.rotation.y + 0.5)
        local target = Vector3(5, 3, 0)
        target.y = self.world_position.y
        self:LookAt(target)
        done(written, turned, self.forward)";
    assert_eq!(answer_to(lua), "(0.0, 10.0, -270.0) -90 (1.0, 0.0, 0.0)");
}

#[test]
fn a_position_reads_back_as_it_was_written_and_the_smallest_steps_add_up() {
    let lua = "self.position = Vector3(0.1, 2.2, 1 / 3)
        local is_same = self.position.x == 0.1 and self.position.y == 2.2 and self.position.z == 1 / 3
        self.position = Vector3(0, 0, 0)
        for _ = 1, 1000 do
          self.position.x = self.position.x + 2 ^ -20
          self:Translate(Vector3(0, 2 ^ -20, 0))
          self:Move(Vector3(0, 0, 2 ^ -20))
        end
        done(is_same, self.position * 2 ^ 20, self.world_position)";
    assert_eq!(answer_to(lua), "true (1000.0, 1000.0, 1000.0) (0.001, 0.001, 0.001)");
}

#[test]
fn dt_is_a_sixtieth_and_the_clock_does_not_drift() {
    let lua = "function Update(self, dt)
          assert(dt == 1 / 60 and Time.Now() == (Time.Tick() + 1) / 60, Time.Now() * 60)
          if Time.Tick() == 200 then print('kept time') end
        end";
    let scene = steps::scripted(json!({}), "clock.lua");
    let project = emu_tests::Project::with_scene(scene).file("clock.lua", lua);
    project.bake().boot_exe().until_logged("kept time");
}

#[test]
fn state_and_saves_keep_every_kind_of_number() {
    let numbers = "{0.1, 1 / 3, 1e-10, 1e-42, 1e30, -0.0, 40000.25, 2.0, math.huge, 2, math.maxinteger, math.mininteger}";
    let check = format!(
        "local function text(list)
           for i, it in ipairs(list) do list[i] = ('%q'):format(it) end
           return table.concat(list, ' ')
         end
         local expected = text {numbers}
         Save.Read(1, function(it)
           done(text(it.list) == expected, text(State.Get('list')) == expected, it.at.x == 1e-10 and it.at.z == 1e6)
         end)"
    );
    let keep = format!(
        "State.Set('list', {numbers}) Save.Write(1, {{list = {numbers}, at = Vector3(1e-10, 0, 1e6)}}, done)"
    );
    let mut run = steps::project(json!({}), &[&keep, &check]).bake().boot_exe();
    assert_eq!(answer(&mut run), "true");
    assert_eq!(answer(&mut run), "true true true");
}
